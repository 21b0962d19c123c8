"""Laying the spans of a feed and of markup over the masks that the text itself shows."""

from collections.abc import Container, Sequence
from typing import Final

from stream_norm.errors import BadInputError
from stream_norm.text.masks import MASK_KINDS
from stream_norm.text.tokens import VERBATIM, Span

_KINDS: Final = (*MASK_KINDS, VERBATIM)


def within(spans: Sequence[Span], length: int) -> list[Span]:
    """The spans, cut to a text of this length."""
    kept: list[Span] = []
    for start, end, kind in spans:
        if kind not in _KINDS:
            kinds = ", ".join(_KINDS)
            raise BadInputError(f"a span cannot be of kind {kind!r}: use one of {kinds}")
        if max(start, 0) < min(end, length):
            kept.append(Span(max(start, 0), min(end, length), kind))
    return kept


def overlay(given: list[Span], found: list[Span], hidden: Container[str]) -> list[Span]:
    """Spans in order and apart, which hide all that either list hides.

    Those of a `hidden` kind that overlap become one, of the given kind. The others give way.
    """
    masks = _merged([span for span in given if span.kind in hidden], found)
    spans = list(masks)
    upcoming = 0
    for start, end, kind in _merged([span for span in given if span.kind not in hidden], []):
        while upcoming < len(masks) and masks[upcoming].start < end:
            mask = masks[upcoming]
            if start < mask.start:
                spans.append(Span(start, mask.start, kind))
            start = max(start, mask.end)
            if mask.end > end:
                break
            upcoming += 1
        if start < end:
            spans.append(Span(start, end, kind))
    return sorted(spans)


def _merged(given: list[Span], found: list[Span]) -> list[Span]:
    merged: list[Span] = []
    chosen = set(given)
    is_settled = False
    for span in sorted(given + found):
        if merged and span.start < merged[-1].end:
            start, end, kind = merged[-1]
            merged[-1] = Span(start, max(end, span.end), kind if is_settled else span.kind)
            is_settled |= span in chosen
        else:
            merged.append(span)
            is_settled = span in chosen
    return merged
