"""The words that a tag may hold, and the best row of them.

Words are first scored alone. Pairs cost more, and are scored only among the words of close rows.
"""

from collections.abc import Callable
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from stream_norm.hashtags.joints import CLOSED
from stream_norm.hashtags.words import UNKNOWN_WORD, Word, Words

_NEVER: Final = -1e9
# These are log odds; wider ones split no more of the train set right.
# How far behind a row may be before pairs are scored, and still win.
_MARGIN: Final = 2.0
# No word is looked for at a place that is so far behind a later one.
_BEAM: Final = 0.5
_LONGEST_UNSEEN: Final = 16


@final
class _Edge:
    """A word at `key[start:end]`. Its score includes that of the cut before it."""

    def __init__(self, start: i64, end: i64, score: float, word: Word) -> None:
        self.start = start
        self.end = end
        self.score = score
        self.word = word
        # Of the best row that ends with it, with pairs.
        self.total = _NEVER
        self.previous: _Edge | None = None


@final
class Lattice:
    """`cut_scores` is by joint."""

    def __init__(self, key: str, joints: bytes, cut_scores: list[float], words: Words) -> None:
        self._key = key
        self._joints = joints
        self._cut_scores = vec[float]([0.0] * (len(key) + 1))
        for at in range(i64(len(key))):
            if joints[at] != CLOSED:
                self._cut_scores[at] = cut_scores[joints[at]]
        self._words = words
        self._edges: list[_Edge] = []
        # The score of the best row up to each place.
        self._forward = vec[float]([_NEVER] * (len(key) + 1))
        self._forward[0] = 0.0

    def fill(self, prefixes: Callable[[str], list[str]]) -> None:
        """`prefixes` gives the known words that a text starts with."""
        key, words = self._key, self._words
        size: i64 = len(key)
        for start in range(size):
            if not self._is_promising(start):
                continue
            cut = self._cut_scores[start]
            seen: i64 = 0
            for text in prefixes(key[start:]):
                if text and not text.isdigit() and self._may_cut(start + len(text)):
                    word = words.get(text)
                    self._add(start, start + len(text), cut + word.score, word)
                    seen |= 1 << min(len(text), _LONGEST_UNSEEN + 1)
            last: i64 = start + _LONGEST_UNSEEN if start + _LONGEST_UNSEEN < size else size
            for end in range(start + 1, last + 1):
                if self._may_cut(end) and not seen >> (end - start) & 1:
                    self._add_unseen(start, end, cut)
            if size - start > _LONGEST_UNSEEN and not seen >> (_LONGEST_UNSEEN + 1):
                self._add_unseen(start, size, cut)

    def best_cuts(self, gain: float, loss: float) -> list[int]:
        """`gain` and `loss` weigh the affinity of a pair, as it is above zero or below."""
        edges = self._close_edges()
        words, size = self._words, len(self._key)
        if sum(edge.end - edge.start for edge in edges) == size:
            return [edge.start for edge in edges[1:]]
        first, last = _Edge(0, 0, 0.0, words.start), _Edge(size, size + 1, 0.0, words.end)
        first.total = 0.0
        done = [first]
        for edge in [*edges, last]:
            for before in done:
                if before.end == edge.start:
                    affinity = words.affinity(before.word, edge.word)
                    total = before.total + edge.score + affinity * (gain if affinity > 0 else loss)
                    if edge.previous is None or total > edge.total:
                        edge.total, edge.previous = total, before
            done.append(edge)
        cuts: list[int] = []
        step = last.previous
        while step is not None and step.start > 0:
            cuts.append(step.start)
            step = step.previous
        return cuts[::-1]

    def _close_edges(self) -> list[_Edge]:
        forward, size = self._forward, len(self._key)
        backward = vec[float]([_NEVER] * (size + 1))
        backward[size] = 0.0
        close: list[_Edge] = []
        for edge in reversed(self._edges):
            rest = edge.score + backward[edge.end]
            if rest > backward[edge.start]:
                backward[edge.start] = rest
            if forward[edge.start] + rest >= forward[size] - _MARGIN:
                close.append(edge)
        close.reverse()
        return close

    def _is_promising(self, start: i64) -> bool:
        forward = self._forward
        if forward[start] == _NEVER:
            return False
        reach = forward[start] + self._cut_scores[start] + _BEAM
        for later in range(start + 1, i64(len(self._key)) + 1):
            if forward[later] + self._cut_scores[later] > reach:
                return False
        return True

    def _may_cut(self, at: i64) -> bool:
        return at == len(self._key) or self._joints[at] != CLOSED

    def _add_unseen(self, start: i64, end: i64, cut: float) -> None:
        text, words = self._key[start:end], self._words
        if text.isdigit():
            word = words.get(text)
            self._add(start, end, cut + word.score, word)
        else:
            self._add(start, end, cut + words.unseen_score(text), UNKNOWN_WORD)

    def _add(self, start: i64, end: i64, score: float, word: Word) -> None:
        total = self._forward[start] + score
        if total >= self._forward[end] - _MARGIN:
            self._edges.append(_Edge(start, end, score, word))
            if total > self._forward[end]:
                self._forward[end] = total
