"""A corpus as one array of word numbers, in which all uses of a word can be found at once."""

from array import array
from collections import defaultdict
from itertools import count

import numpy as np
from numpy.typing import NDArray

from lexicon_builder.sources.texts import Texts
from stream_norm.pack.contrasts import OFFSETS
from stream_norm.pack.language_model import END, START

Places = NDArray[np.int64]


class Stream:
    """The raw posts come first. Each line has as many start and end symbols as a cue reaches."""

    def __init__(self, texts: Texts) -> None:
        numbers: dict[str, int] = defaultdict(count().__next__)
        before, after = [numbers[START]] * -min(OFFSETS), [numbers[END]] * max(OFFSETS)
        ids = array("i")
        for name in ("raw", "clean"):
            self.raw_size = len(ids)
            for line in texts.lines(name):
                ids.extend([*before, *map(numbers.__getitem__, line.split()), *after])
        self.numbers = dict(numbers)
        self.words = list(numbers)
        self.ids = np.frombuffer(ids, np.int32)
        self.counts = np.bincount(self.ids, minlength=len(self.words))
        self._order = np.argsort(self.ids, kind="stable")
        self._firsts = np.concatenate([[0], np.cumsum(self.counts)])

    def places(self, symbols: str) -> Places:
        """Where each use of one symbol, or of several in a row, starts."""
        first, *rest = (self.numbers.get(symbol, -1) for symbol in symbols.split())
        places = (
            self._order[self._firsts[first] : self._firsts[first + 1]]
            if first >= 0
            else self._order[:0]
        )
        for offset, number in enumerate(rest, 1):
            places = places[self.ids[places + offset] == number]
        return places

    def raw_lines(self, replacements: dict[int, str]) -> list[str]:
        symbols = np.array(self.words, dtype=object)[self.ids[: self.raw_size]]
        symbols[list(replacements)] = list(replacements.values())
        lines = " ".join(symbols).replace(START, "").split(" ".join([END] * max(OFFSETS)))
        return [line.strip() for line in lines[:-1]]
