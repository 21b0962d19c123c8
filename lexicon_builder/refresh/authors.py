"""Where each feed names the author of a post."""

from stream_norm.feeds.field_paths import value_at
from stream_norm.feeds.posts import Post

# Ids come before names, which their owner can change from post to post.
_USUAL_PATHS = (
    "did",  # Bluesky
    "author_id",  # X v2
    "user.id_str",  # X v1.1
    "account.uri",  # Mastodon, where an id holds on one server only
    "account.url",
    "account.id",
    "user.id",
    "author.id",
    "user_id",
    "author",
    "user",
    "username",
)


def author_of(post: Post, path: str | None) -> str | None:
    for one in (path,) if path else _USUAL_PATHS:
        value = value_at(post.source, one)
        if type(value) in (str, int) and (name := str(value).strip().casefold()):
            return name
    return None
