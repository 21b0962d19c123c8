"""Mastodon: statuses, and the events of its streaming API."""

from typing import Final

from stream_norm.errors import BadInputError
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
    read_id,
    read_text,
)
from stream_norm.feeds.parsing import parse_exactly
from stream_norm.feeds.status_html import html_to_text

# Other servers have more kinds of restricted status than `private` and `direct`.
_PUBLIC: Final = (None, "public", "unlisted")


def _recognises(event: Event) -> bool:
    if _is_status(event):
        return True
    is_streamed = "event" in event and ("stream" in event or isinstance(event.get("payload"), str))
    return is_streamed and "text" not in event


def _is_status(event: Event) -> bool:
    return "content" in event and ("account" in event or "spoiler_text" in event)


def _is_private(status: Event) -> bool:
    boosted = object_at(status, "reblog")
    return status.get("visibility") not in _PUBLIC or boosted.get("visibility") not in _PUBLIC


def _is_private_status(event: Event) -> bool:
    return _is_status(event) and _is_private(event)


def _read(event: Event, _: Page) -> list[Found]:
    return [_read_status(event)] if _is_status(event) else _read_stream_event(event)


def _read_status(status: Event) -> FeedPost | Private:
    """Read a status. A boost keeps its own id and time, and takes the boosted text."""
    if _is_private(status):
        return Private()
    written = object_at(status, "reblog") or status
    text, spans = html_to_text(read_text(written.get("content"), "content"))
    post_id = read_id(status.get("id"))
    return FeedPost(post_id, text, written.get("language"), status.get("created_at"), status, spans)


def _read_stream_event(event: Event) -> list[Found]:
    payload = event.get("payload")
    if event["event"] == "delete":
        return [read_delete(payload)]
    if event["event"] not in ("update", "status.update"):
        return []
    status = parse_exactly(payload) if isinstance(payload, str) else payload
    if not isinstance(status, dict):
        raise BadInputError("the payload of the Mastodon event is not a status")
    return [_read_status(status)]


def _mentions(_: str, status: Event) -> list[tuple[object, object]]:
    mentions = objects_at(object_at(status, "reblog") or status, "mentions")
    return [(one.get(name), one.get("url")) for name in ("username", "acct") for one in mentions]


# An account's id holds on one server only, and a mention has no `uri`.
_AUTHOR_PATHS: Final = ("account.url", "account.uri", "account.id")
FEED: Final[Feed] = Feed(_recognises, _read, _AUTHOR_PATHS, _is_private_status, _mentions)
