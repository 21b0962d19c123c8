"""Reddit: comments and submissions, bare as in dumps or wrapped as in the API's listings."""

from collections.abc import Iterator, Sequence
from typing import Final

from stream_norm.feeds.items import (
    Event,
    Feed,
    FeedPost,
    Found,
    Page,
    Private,
    object_at,
    objects_at,
    read_delete,
    read_each,
    read_id,
    read_text,
)

# t1 is a comment, t3 a submission and t4 a private message.
_KINDS: Final = ("Listing", "t1", "t3", "t4", "more")
DELETED: Final = "[deleted]"
_REMOVED: Final = "[removed]"


def _recognises(event: Event) -> bool:
    if "selftext" in event or ("body" in event and ("subreddit" in event or "link_id" in event)):
        return True
    return event.get("kind") in _KINDS and "data" in event


def _is_private(event: Event) -> bool:
    return "body" in event and "dest" in event and "subreddit" in event


def _read(event: Event, _: Page) -> Sequence[Found]:
    return read_each(_unwrapped(event), _read_post)


def _unwrapped(event: Event) -> Iterator[Event]:
    """The posts of a listing in order, each before its replies."""
    waiting = [event]
    while waiting:
        thing = waiting.pop()
        kind = thing.get("kind")
        data = object_at(thing, "data") if kind in _KINDS else thing
        if kind == "Listing":
            waiting += reversed(objects_at(data, "children"))
        elif kind != "more":
            yield data
            if replies := object_at(data, "replies"):
                waiting.append(replies)


def _read_post(post: Event) -> list[Found]:
    if _is_private(post):
        return [Private()]
    is_submission = "selftext" in post
    text = read_text(post["selftext"] or "" if is_submission else post.get("body"), "body")
    # A submission that moderators have removed keeps its title.
    if text == DELETED or (text == _REMOVED and not is_submission):
        return [read_delete(post.get("id"))]
    if is_submission:
        title = read_text(post.get("title"), "title")
        text = title if text in ("", _REMOVED) else f"{title}\n\n{text}"
    post_id = read_id(post.get("id"))
    return [FeedPost(post_id, text, post.get("lang"), post.get("created_utc"), post)]


# A name on Reddit never changes, and is all that a mention has.
FEED: Final[Feed] = Feed(_recognises, _read, (), _is_private)
