"""X (Twitter), in its APIs and archives. The simple event is read as a tweet with few fields."""

import re
from collections.abc import Mapping, Sequence
from typing import Final

from stream_norm.feeds.items import (
    INCLUDES,
    Delete,
    Event,
    Feed,
    FeedPost,
    Found,
    Page,
    Private,
    object_at,
    objects_at,
    page_of,
    read_account_delete,
    read_delete,
    read_each,
    read_id,
    read_text,
)

# The field that marks each notice: those of the v1.1 stream, then v2's compliance events.
_NOTICE: Final = re.compile(
    r"limit|scrub_geo|status_withheld|disconnect|warning|friends|friends_str|control"
    r"|withheld|drop|undrop|tweet_edit|post_edit"
    r"|user_(?:(?:un)?(?:delete|protect|suspend)|withheld|profile_modification)"
)
_PRIVATE_ACTIVITY: Final = ("dm.", "chat.")
_LONG_TEXTS: Final = ("extended_tweet", "note_tweet", "note_post")
_RETWEET_PREFIX: Final = re.compile(r"RT @\w+: ")


def _recognises(event: Event) -> bool:
    if _is_tweet(event) or "delete" in event or "for_user_id" in event:
        return True
    if _is_activity(event) or _is_compliance_result(event) or _is_tweet(object_at(event, "tweet")):
        return True
    return _is_notice(event) and page_of(event) is None


def _is_tweet(event: Event) -> bool:
    return "text" in event or "full_text" in event


def _is_activity(event: Event) -> bool:
    return "event_type" in event and "event_uuid" in event


def _is_compliance_result(event: Event) -> bool:
    return "action" in event and "id" in event and ("reason" in event or "redacted_at" in event)


def _read(event: Event, page: Page) -> Sequence[Found]:
    if _is_tweet(event):
        return _read_versions(event, page)
    if _is_tweet(archived := object_at(event, "tweet")):
        return _read_versions(archived, page)
    if _is_activity(event):
        return _read_activity(event, page)
    if "for_user_id" in event:
        return _read_account_activity(event, page)
    if _is_compliance_result(event):
        is_gone = event["action"] == "delete" and event.get("reason") != "scrub_geo"
        return [read_delete(event["id"])] if is_gone else []
    if "delete" in event or "drop" in event:
        return _read_delete_notice(object_at(event, "delete") or object_at(event, "drop"))
    if notice := object_at(event, "user_delete"):
        user = object_at(notice, "user") or notice
        return [read_account_delete(user.get("id_str") or user.get("id"))]
    edit = object_at(event, "tweet_edit") or object_at(event, "post_edit")
    return _superseded(edit.get("edit_tweet_ids") or edit.get("edit_post_ids"), None)


def _read_activity(event: Event, page: Page) -> Sequence[Found]:
    kind, payload = str(event["event_type"]), object_at(event, "payload")
    if kind == "post.delete":
        return [read_delete(payload.get("id"))]
    if kind.startswith(_PRIVATE_ACTIVITY):
        return [Private()]
    if kind.startswith("post.") and kind.endswith(".create"):
        return _read_versions(payload, Page(event) if INCLUDES in event else page)
    return []


def _read_account_activity(event: Event, page: Page) -> list[Found]:
    tweets = objects_at(event, "tweet_create_events")
    return [
        *read_each(tweets, lambda tweet: _read_versions(tweet, page)),
        *read_each(objects_at(event, "tweet_delete_events"), _read_delete_notice),
        *[Private() for _ in objects_at(event, "direct_message_events")],
    ]


def _read_versions(tweet: Event, page: Page) -> Sequence[Found]:
    """The tweet, and a delete for each earlier version of it: an edit gets a new id."""
    post = _read_tweet(tweet, page.included)
    history = tweet.get("edit_history_tweet_ids") or tweet.get("edit_history_post_ids")
    if "edit_history" in tweet:
        history = object_at(tweet, "edit_history").get("edit_tweet_ids")
    return [post] if history is None else [post, *_superseded(history, post.id)]


def _superseded(history: object, current: str | None) -> list[Delete]:
    """The versions before `current`, which is the last unless it is given."""
    versions = [read_delete(one) for one in history] if isinstance(history, list) else []
    if current is None:
        return versions[:-1]
    ids = [version.id for version in versions]
    return versions[: ids.index(current)] if current in ids else []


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
    """Read a `delete` or a `drop`. An undone like or direct message gives nothing."""
    if "favorite" in notice or "direct_message" in notice:
        return []
    tweet = object_at(notice, "status") or object_at(notice, "tweet") or object_at(notice, "post")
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
    if "note_post" in tweet and (text := object_at(tweet, "note_post").get("text")):
        return text
    text = tweet.get("full_text")
    return tweet.get("text") if text is None else text


def _retweeted(tweet: Event, included: Mapping[str, Event]) -> Event:
    for reference in objects_at(tweet, "referenced_tweets") + objects_at(tweet, "referenced_posts"):
        if reference.get("type") in ("retweeted", "reposted"):
            # twarc's flattened tweets carry the original inside the reference.
            return included.get(str(reference.get("id")), reference)
    return object_at(tweet, "retweeted_status")


def _mentions(_: str, tweet: Event) -> list[tuple[object, object]]:
    mentions: list[tuple[object, object]] = []
    for version in (_retweeted(tweet, {}), tweet):
        for part in (version, *[object_at(version, name) for name in _LONG_TEXTS]):
            entities = object_at(part, "entities")
            for one in objects_at(entities, "user_mentions") + objects_at(entities, "mentions"):
                handle = one.get("screen_name") or one.get("username")
                mentions.append((handle, one.get("id_str") or one.get("id")))
    return mentions


FEED: Final[Feed] = Feed(_recognises, _read, ("author_id", "user.id_str"), mentions=_mentions)
