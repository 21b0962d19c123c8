"""Bluesky, as Jetstream sends it."""

from typing import Final

from stream_norm.errors import BadInputError
from stream_norm.feeds.items import (
    Event,
    Feed,
    FeedPost,
    Item,
    Page,
    object_at,
    objects_at,
    read_delete,
    read_id,
    read_text,
)
from stream_norm.text.tokens import URL, USER, Span

_POSTS: Final = "app.bsky.feed.post"
_FEATURE_KINDS: Final = {
    "app.bsky.richtext.facet#link": URL,
    "app.bsky.richtext.facet#mention": USER,
}


def _recognises(event: Event) -> bool:
    return "did" in event and "kind" in event


def _read(event: Event, _: Page) -> list[Item]:
    commit = object_at(event, "commit")
    if event["kind"] == "commit" and "collection" not in commit:
        raise BadInputError("the Bluesky commit names no collection")
    if commit.get("collection") != _POSTS:
        return []
    author = read_text(event["did"], "did")
    key = read_text(commit.get("rkey"), "commit.rkey")
    uri = f"at://{author}/{_POSTS}/{key}"
    if commit.get("operation") == "delete":
        return [read_delete(uri)]
    record = object_at(commit, "record")
    text = read_text(record.get("text"), "commit.record.text")
    spans = _facet_spans(text, objects_at(record, "facets")) if "facets" in record else ()
    return [
        FeedPost(read_id(uri), text, record.get("langs"), record.get("createdAt"), event, spans)
    ]


def _facet_spans(text: str, facets: list[Event]) -> list[Span]:
    """Turn UTF-8 offsets into code points. Any client writes facets, so they may be askew."""
    encoded = text.encode()
    spans = []
    byte_position = position = 0
    for start, end, kind in sorted(_byte_ranges(facets)):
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
        spans.append(Span(first, position, kind))
    return spans


def _byte_ranges(facets: list[Event]) -> list[tuple[int, int, str]]:
    ranges = []
    for facet in facets:
        index = object_at(facet, "index")
        start, end = index.get("byteStart"), index.get("byteEnd")
        for feature in objects_at(facet, "features"):
            kind = _FEATURE_KINDS.get(str(feature.get("$type")))
            if kind and isinstance(start, int) and isinstance(end, int):
                ranges.append((start, end, kind))
    return ranges


def _is_inside_character(encoded: bytes, offset: int) -> bool:
    return offset < len(encoded) and encoded[offset] & 0b1100_0000 == 0b1000_0000


FEED: Final = Feed(_recognises, _read, ("did",))
