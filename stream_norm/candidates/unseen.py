"""Candidates for the words that the builder never saw."""

from math import exp
from typing import Final

import numpy as np

from stream_norm.candidates.features import Describer
from stream_norm.candidates.generators import METHODS, Search, first_method, propose
from stream_norm.candidates.morphology import Morphology
from stream_norm.pack.lexicon import Candidate
from stream_norm.pack.pack import Pack
from stream_norm.pack.spelling import shorten_runs

# Longer strings are links, codes or sentences without blanks. This also bounds the work per word.
LONGEST_WORD: Final = 24
SHORTLIST: Final = 3
# Less likely candidates almost never win in context.
LEAST_PROBABILITY: Final = 0.02
_LENGTHENING: Final = ["repeats"]


class UnseenWords:
    def __init__(self, pack: Pack) -> None:
        self._search = Search(pack.spelling, pack.targets, pack.index, pack.noise, depth=1)
        self._morphology = Morphology(pack.vocabulary, pack.affixes, pack.spelling)
        self._describer = Describer(self._search, self._morphology, pack.noise.costs)
        self._hidden = pack.hidden
        self._output = pack.output

    def describe(self, key: str, capitalised: bool) -> tuple[dict[str, int], list[list[float]]]:
        """The shortlist and its features. A capitalised word is a name, unless lengthened."""
        short = shorten_runs(key)
        if len(short) > LONGEST_WORD or (capitalised and short == key):
            return {}, []
        if short == key and self._morphology.is_compound(key):
            return {}, []
        proposals = propose(short, self._search, _LENGTHENING if capitalised else METHODS)
        shortlist = self._describer.shortlist(key, proposals, SHORTLIST)
        return shortlist, self._describer.describe(key, shortlist) if shortlist else []

    def candidates(self, key: str, capitalised: bool) -> list[Candidate]:
        """A Maxwell-Boltzmann distribution over learned energies, where no change has energy 0."""
        shortlist, rows = self.describe(key, capitalised)
        if not rows:
            return []
        inputs = np.array([[*row, 1.0] for row in rows])
        energies: list[float] = np.tanh(inputs.dot(self._hidden)).dot(self._output).tolist()
        weights = [exp(-energy) for energy in energies]
        total = 1.0 + sum(weights)
        return [
            Candidate(text, weight / total, first_method(bits))
            for (text, bits), weight in zip(shortlist.items(), weights, strict=True)
            if weight / total >= LEAST_PROBABILITY
        ]
