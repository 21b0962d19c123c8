"""X (Twitter), API v1.1 and v2. The simple event is read as a tweet with few fields."""

import re
from collections.abc import Mapping, Sequence
from typing import Final

from stream_norm.feeds.items import (
    Delete,
    Event,
    Feed,
    FeedPost,
    Item,
    Page,
    object_at,
    objects_at,
    page_of,
    read_delete,
    read_id,
    read_text,
)

# The field that marks each notice: those of the v1.1 stream, then v2's compliance events.
_NOTICE: Final = re.compile(
    r"limit|scrub_geo|status_withheld|disconnect|warning|friends|friends_str|control"
    r"|withheld|drop|undrop|tweet_edit"
    r"|user_(?:(?:un)?(?:delete|protect|suspend)|withheld|profile_modification)"
)
_RETWEET_PREFIX: Final = re.compile(r"RT @\w+: ")


def _recognises(event: Event) -> bool:
    if "text" in event or "full_text" in event or "delete" in event:
        return True
    return page_of(event) is None and _is_notice(event)


def _read(event: Event, page: Page) -> Sequence[Item]:
    if "text" in event or "full_text" in event:
        return [_read_tweet(event, page.included)]
    return _read_delete_notice(object_at(event, "delete")) if "delete" in event else []


def _read_tweet(tweet: Event, included: Mapping[str, Event]) -> FeedPost:
    """Read a tweet. `included` holds the other tweets of a v2 response, by id."""
    text = read_text(_full_text(tweet), "text")
    if text.startswith("RT @") and (prefix := _RETWEET_PREFIX.match(text)):
        original = _full_text(_retweeted(tweet, included))
        if isinstance(original, str):
            text = prefix[0] + original
    post_id = read_id(tweet.get("id_str") or tweet.get("id"))
    return FeedPost(post_id, text, tweet.get("lang"), tweet.get("created_at"), tweet)


def _read_delete_notice(notice: Event) -> list[Delete]:
    """Read the object in a `delete` field. An undone like or direct message gives nothing."""
    if "favorite" in notice or "direct_message" in notice:
        return []
    tweet = object_at(notice, "status") or object_at(notice, "tweet")
    return [read_delete(tweet.get("id_str") or tweet.get("id"))]


def _is_notice(event: Event) -> bool:
    """Whether this is a stream notice, a like or follow, an API error or an empty page."""
    if len(event) == 1 and _NOTICE.fullmatch(next(iter(event))):
        return True
    if "event" in event and "source" in event and "target" in event:
        return True
    if "id" in event:
        return False
    return bool(objects_at(event, "errors")) or object_at(event, "meta").get("result_count") == 0


def _full_text(tweet: Event) -> object:
    if "extended_tweet" in tweet and (text := object_at(tweet, "extended_tweet").get("full_text")):
        return text
    if "note_tweet" in tweet and (text := object_at(tweet, "note_tweet").get("text")):
        return text
    text = tweet.get("full_text")
    return tweet.get("text") if text is None else text


def _retweeted(tweet: Event, included: Mapping[str, Event]) -> Event:
    for reference in objects_at(tweet, "referenced_tweets"):
        if reference.get("type") == "retweeted":
            # twarc's flattened tweets carry the original inside the reference.
            return included.get(str(reference.get("id")), reference)
    return object_at(tweet, "retweeted_status")


FEED: Final = Feed(_recognises, _read, ("author_id", "user.id_str"))
