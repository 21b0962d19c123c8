"""The events of a JSON document, in whichever of its arrays they stand."""

from collections.abc import Generator, Iterator
from typing import Final

import orjson

from stream_norm.errors import BadInputError
from stream_norm.feeds.envelopes import EnvelopeReader
from stream_norm.feeds.items import INCLUDES, PAGE_FIELDS
from stream_norm.files.entries import Entry
from stream_norm.files.json_cursor import JsonCursor, Value
from stream_norm.files.lines import LineReader, problem_of

# Their arrays hold texts, but none of the document's own posts.
_NOT_POSTS: Final = (INCLUDES, "entities")
_DEEPEST: Final = 100

# Gives entries, and then says whether the value was a place for events, be it an empty one.
_Walk = Generator[Entry, None, bool]


class JsonDocument:
    """An array is one of events if any of its items is one. Its other items are then bad."""

    def __init__(self, reader: LineReader, envelopes: EnvelopeReader) -> None:
        self._reader = reader
        self._envelopes = envelopes
        self._cursor = JsonCursor(reader.chunks, reader.max_length)

    def entries(self) -> Iterator[Entry]:
        is_empty = not self._cursor.mark() or self._cursor.is_at_empty_array()
        if not (yield from self._items("", 0, True)) and not is_empty:
            raise BadInputError(
                f"no array of the JSON holds posts with a {self._envelopes.paths.text!r} field; "
                "name the field that holds the posts with --column"
            )

    def _items(self, closing: str, depth: int, is_searched: bool) -> _Walk:
        cursor = self._cursor
        others: list[Entry] = []
        has_events = has_place = False
        while cursor.mark() != closing:
            line, value = cursor.line, cursor.value()
            if value and is_searched and (text := self._event(value, depth)):
                cursor.advance(len(value.text))
                has_events = True
                yield from others
                others.clear()
                yield Entry(line, text, problem_of(text, self._reader.encoding))
            elif (yield from self._inside(depth, is_searched, is_item=depth > 0)):
                has_place = True
            elif is_searched:
                others.append(Entry(line, "", self._problem(value is None)))
        if has_events:
            yield from others
        cursor.advance(len(closing))
        return has_events or has_place

    def _event(self, value: Value, depth: int) -> str | None:
        if depth == 1 and value.text.startswith('"'):  # ["a post", "another"]
            return f"{{{orjson.dumps(self._envelopes.paths.text).decode()}:{value.text}}}"
        return value.text if self._envelopes.knows(value.parsed) else None

    def _inside(self, depth: int, is_searched: bool, *, is_item: bool = False) -> _Walk:
        """Pass over a value that is no event. Of an array's item, only pages are searched."""
        cursor = self._cursor
        mark, value = cursor.mark(), cursor.value()
        if depth > _DEEPEST:
            raise BadInputError(f"line {cursor.line}: the JSON is nested too deeply")
        if value and not (is_searched and mark in "[{" and "[" in value.text):
            cursor.advance(len(value.text))
            return False
        if mark == "[":
            cursor.advance(1)
            return (yield from self._items("]", depth + 1, is_searched))
        if mark != "{":
            cursor.skip_string()
            return False
        cursor.advance(1)
        has_place = False
        while (mark := cursor.mark()) != "}":
            if mark != '"' or (key := cursor.value()) is None:
                raise cursor.error()
            cursor.advance(len(key.text))
            is_page = key.parsed in PAGE_FIELDS
            may_hold = is_searched and (is_page if is_item else key.parsed not in _NOT_POSTS)
            has_place |= may_hold and is_page and cursor.is_at_empty_array()
            has_place |= yield from self._inside(depth + 1, may_hold)
        cursor.advance(1)
        return has_place

    def _problem(self, is_too_long: bool) -> str:
        if is_too_long:
            return f"longer than max_record_bytes, {self._reader.max_length:,}"
        return self._envelopes.unknown_event
