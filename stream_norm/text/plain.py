"""A post as its writer saw it: without escapes, tags, entities and mojibake.

The plain text is what is normalized. Its edits are then carried back to the post as it came.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import Final, final

from stream_norm.text.code import find_code
from stream_norm.text.edits import Edit, apply_edits, new_edit
from stream_norm.text.entities import find_entities
from stream_norm.text.escapes import UNSHOWN, find_escapes, find_invisible, may_hold_invisible
from stream_norm.text.html_tags import HTML_TAG, find_tags
from stream_norm.text.mojibake import find_mojibake, may_be_garbled
from stream_norm.text.tokens import ENTITY, URL, VERBATIM, Span

# Not the entities that X writes for `&`, `>` and `<3`, which the tokenizer decodes faster.
_ENTITY_AMONG_WORDS: Final = re.compile(r"&(?!amp; |[lg]t;(?:[ 3&]|$))#?\w+;")


def is_plain(text: str) -> bool:
    """A quick test. Some of the texts that fail it are plain too."""
    if "\\" in text or ("<" in text and ">" in text and HTML_TAG.search(text)):
        return False
    if "&" in text and ("`" in text or "<" in text or _ENTITY_AMONG_WORDS.search(text)):
        return False
    return text.isascii() or not (may_hold_invisible(text) or may_be_garbled(text))


def _entity_edits(text: str) -> list[Edit]:
    return [
        new_edit((start, end, ENTITY, text[start:end], character, None, None, None, None))
        for start, end, character in (find_entities(text) if "&" in text else [])
    ]


@final
class _Layer:
    """One step of decoding. Each change leaves one character or none."""

    def __init__(self, source: str, changes: list[Edit]) -> None:
        self._source = source
        self._changes = changes
        self._source_ends = [change.end for change in changes]
        # Where each change starts and ends once all are made.
        self._starts: list[int] = []
        self._ends: list[int] = []
        shift = 0
        for change in changes:
            self._starts.append(change.start - shift)
            self._ends.append(change.start - shift + len(change.to))
            shift = change.end - self._ends[-1]

    def _shift_after(self, count: int) -> int:
        return self._source_ends[count - 1] - self._ends[count - 1] if count else 0

    def decoded_span(self, span: Span) -> Span:
        """It takes in each character that it touches."""
        return Span(self._decoded(span.start, False), self._decoded(span.end, True), span.kind)

    def _decoded(self, at: int, is_end: bool) -> int:
        count = bisect_right(self._source_ends, at)
        if count < len(self._changes) and self._changes[count].start < at:
            return self._ends[count] if is_end else self._starts[count]
        return at - self._shift_after(count)

    def source_range(self, start: int, end: int) -> tuple[int, int]:
        """It leaves out what was removed at either end."""
        start += self._shift_after(bisect_right(self._ends, start))
        return start, end + self._shift_after(bisect_left(self._starts, end))

    def source_edits(self, edits: list[Edit]) -> list[Edit]:
        """The edits, among the changes that they do not cover."""
        changes = self._changes
        merged: list[Edit] = []
        done = 0
        for edit in edits:
            start, end = self.source_range(edit.start, edit.end)
            first = bisect_right(self._source_ends, start)
            last = bisect_right(self._source_ends, end)
            original = None if edit.original is None else self._source[start:end]
            # An edit that holds its original must not hold a link with it.
            if original is None or all(change.kind != URL for change in changes[first:last]):
                merged += changes[done:first]
                merged.append(new_edit((start, end, edit.kind, original, *edit[4:])))
                done = last
        return [edit for edit in merged + changes[done:] if edit.kind != UNSHOWN]


@final
class PlainPost:
    """`keep_links` leaves an `<a href>` in place."""

    def __init__(self, text: str, spans: Sequence[Span], keep_links: bool) -> None:
        self.text = text
        self.spans = spans
        self._layers: list[_Layer] = []
        self._change(find_escapes(text))
        if "<" in self.text and (tags := find_tags(self.text, keep_links)):
            self._change(self._outside_code(tags))
        self._change(_entity_edits(self.text))
        self._change(find_mojibake(self.text))
        self._change(find_invisible(self.text))

    def source_range(self, start: int, end: int) -> tuple[int, int]:
        for layer in self._layers:
            start, end = layer.source_range(start, end)
        return start, end

    def source_edits(self, edits: list[Edit]) -> list[Edit]:
        """All the edits of the post as it came, given those of `text`."""
        for layer in self._layers:
            edits = layer.source_edits(edits)
        return edits

    def _change(self, changes: list[Edit]) -> None:
        if changes:
            layer = _Layer(self.text, changes)
            self._layers.insert(0, layer)
            self.text = apply_edits(self.text, changes)
            self.spans = [layer.decoded_span(span) for span in self.spans]

    def _outside_code(self, tags: list[Edit]) -> list[Edit]:
        is_code = bytearray(len(self.text))
        for start, end, kind in [*find_code(self.text), *self.spans]:
            start, end = max(start, 0), min(end, len(self.text))
            if kind == VERBATIM and start < end:
                is_code[start:end] = b"\1" * (end - start)
        return [tag for tag in tags if not is_code[tag.start]]
