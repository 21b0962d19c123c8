"""Edits: what was changed in a post, in a form that can be replayed."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import partial
from typing import Final, NamedTuple

from stream_norm.text.tokens import WORD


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
    category: str | None = None


# Takes all the fields as one tuple, and is three times as fast as Edit's own constructor.
new_edit: Final[Callable[[tuple[object, ...]], Edit]] = partial(tuple.__new__, Edit)


class Result(NamedTuple):
    """A normalized post and the edits, in order, that turn the input into it."""

    text: str
    edits: list[Edit]


new_result: Final[Callable[[tuple[str, list[Edit]]], Result]] = partial(tuple.__new__, Result)


class Hashtag(NamedTuple):
    """A tag as it was written, and its words in lower case."""

    tag: str
    words: str


def apply_edits(text: str, edits: list[Edit]) -> str:
    """Replay `edits`, which are in order and do not overlap, on the text they were made for."""
    pieces: list[str] = []
    position = 0
    for edit in edits:
        pieces.append(text[position : edit.start])
        pieces.append(edit.to)
        position = edit.end
    pieces.append(text[position:])
    return "".join(pieces)


def apply_to_tokens(tokens: Sequence[str], starts: list[int], edits: list[Edit]) -> list[str]:
    """Replay the word edits on tokens that begin at `starts`. A merge empties its later tokens."""
    results = list(tokens)
    for edit in reversed(edits):
        if edit.kind == WORD:
            first = bisect_right(starts, edit.start) - 1
            last = bisect_right(starts, edit.end - 1) - 1
            head = results[first][: edit.start - starts[first]]
            tail = results[last][edit.end - starts[last] :]
            results[first : last + 1] = [head + edit.to + tail] + [""] * (last - first)
    return results
