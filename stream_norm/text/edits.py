"""Edits: what was changed in a post, in a form that can be replayed."""

from collections.abc import Iterable
from typing import NamedTuple


class Edit(NamedTuple):
    """Replaces `text[start:end]` with `to`. Offsets count code points.

    `original` is None for users, links and addresses, which must not reach the output.
    """

    start: int
    end: int
    kind: str
    original: str | None
    to: str
    method: str | None = None
    confidence: float | None = None
    polarity: str | None = None


class Result(NamedTuple):
    """A normalized post and the edits, in order, that turn the input into it."""

    text: str
    edits: list[Edit]


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Replay `edits`, which are in order and do not overlap, on the text they were made for."""
    pieces: list[str] = []
    position = 0
    for edit in edits:
        pieces.append(text[position : edit.start])
        pieces.append(edit.to)
        position = edit.end
    pieces.append(text[position:])
    return "".join(pieces)
