"""Bluesky, as both protocols of Jetstream and the API send it."""

from collections.abc import Iterator, Sequence
from typing import Final

from stream_norm.errors import BadInputError
from stream_norm.feeds.items import (
    Event,
    Feed,
    FeedPost,
    Found,
    Page,
    is_written_link,
    object_at,
    objects_at,
    read_account_delete,
    read_delete,
    read_each,
    read_id,
    read_text,
)
from stream_norm.text.tokens import URL, USER, Span

_POSTS: Final = "app.bsky.feed.post"
_SECOND_PROTOCOL: Final = "network.bsky.jetstream."
_FEATURE_KINDS: Final = {
    "app.bsky.richtext.facet#link": URL,
    "app.bsky.richtext.facet#mention": USER,
}


def _recognises(event: Event) -> bool:
    if "did" in event and "kind" in event:
        return True
    if _is_streamed(event) or _is_streamed(object_at(event, "payload")):
        return True
    if event.get("$type") == "error" and "error" in event:
        return True
    return _is_view(event) or _is_view(object_at(object_at(event, "thread") or event, "post"))


def _is_streamed(payload: Event) -> bool:
    return str(payload.get("$type")).startswith(_SECOND_PROTOCOL)


def _is_view(event: Event) -> bool:
    return ("record" in event or "value" in event) and str(event.get("uri")).startswith("at://")


def _read(event: Event, _: Page) -> Sequence[Found]:
    if event.get("kind") == "account":
        return _read_account(event)
    if "kind" in event:
        return _read_commit(event, object_at(event, "commit")) if event["kind"] == "commit" else []
    payload = object_at(event, "payload") or event
    if _is_streamed(payload):
        if payload["$type"].endswith("#account"):
            return _read_account(payload)
        return _read_commit(payload, payload) if payload["$type"].endswith("#commit") else []
    return read_each(_views(event), _read_view)


def _read_account(event: Event) -> list[Found]:
    """An account that is only deactivated or suspended may come back."""
    account = object_at(event, "account") or event
    is_deleted = account.get("active") is False and account.get("status") == "deleted"
    return [read_account_delete(event.get("did"))] if is_deleted else []


def _read_commit(event: Event, commit: Event) -> list[Found]:
    if "collection" not in commit:
        raise BadInputError("the Bluesky commit names no collection")
    if commit["collection"] != _POSTS:
        return []
    author, key = read_text(event.get("did"), "did"), read_text(commit.get("rkey"), "rkey")
    uri = f"at://{author}/{_POSTS}/{key}"
    if commit.get("operation") == "delete":
        return [read_delete(uri)]
    return [_read_post(uri, object_at(commit, "record"), event)]


def _views(event: Event) -> Iterator[Event]:
    """One post, the post of a feed's item, or all those of a thread."""
    waiting = [object_at(event, "thread") or event]
    is_thread = "thread" in event
    while waiting:
        node = waiting.pop()
        if _is_view(view := object_at(node, "post") or node):
            yield view
        if is_thread and node:
            waiting += [*reversed(objects_at(node, "replies")), object_at(node, "parent")]


def _read_view(view: Event) -> list[Found]:
    if f"/{_POSTS}/" not in view["uri"]:
        return []
    # A bare record names its author only in its URI.
    source = view if "author" in view else view | {"did": view["uri"].split("/")[2]}
    return [_read_post(view["uri"], _record_of(view), source)]


def _record_of(source: Event) -> Event:
    return object_at(object_at(source, "commit") or source, "record") or object_at(source, "value")


def _read_post(uri: str, record: Event, source: Event) -> FeedPost:
    text = read_text(record.get("text"), "record.text")
    spans = _facet_spans(text, objects_at(record, "facets")) if "facets" in record else ()
    return FeedPost(read_id(uri), text, record.get("langs"), record.get("createdAt"), source, spans)


def _facet_spans(text: str, facets: list[Event]) -> list[Span]:
    """Turn UTF-8 offsets into code points. Any client writes facets, so they may be askew."""
    encoded = text.encode()
    spans = []
    byte_position = position = 0
    for start, end, kind, _ in sorted(_byte_ranges(facets)):
        start, end = max(start, byte_position), min(end, len(encoded))
        if start >= end:
            continue
        while _is_inside_character(encoded, start):
            start -= 1
        while _is_inside_character(encoded, end):
            end += 1
        first = position + len(encoded[byte_position:start].decode())
        position = first + len(encoded[start:end].decode())
        byte_position = end
        if kind == USER or is_written_link(text[first:position]):
            spans.append(Span(first, position, kind))
    return spans


def _byte_ranges(facets: list[Event]) -> list[tuple[int, int, str, str]]:
    """Each with its kind and, for a mention, its account."""
    ranges = []
    for facet in facets:
        index = object_at(facet, "index")
        start, end = index.get("byteStart"), index.get("byteEnd")
        for feature in objects_at(facet, "features"):
            kind = _FEATURE_KINDS.get(str(feature.get("$type")))
            if kind and isinstance(start, int) and isinstance(end, int):
                ranges.append((start, end, kind, str(feature.get("did", ""))))
    return ranges


def _is_inside_character(encoded: bytes, offset: int) -> bool:
    return offset < len(encoded) and encoded[offset] & 0b1100_0000 == 0b1000_0000


def _mentions(text: str, source: Event) -> list[tuple[object, object]]:
    ranges = _byte_ranges(objects_at(_record_of(source), "facets"))
    encoded = text.encode() if ranges else b""
    return [(encoded[start:end].decode(errors="replace"), did) for start, end, _, did in ranges]


FEED: Final[Feed] = Feed(_recognises, _read, ("did", "author.did"), mentions=_mentions)
