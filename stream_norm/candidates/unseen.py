"""Candidates for the words that the builder never saw."""

from math import exp
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64
from rapidfuzz.distance import OSA

from stream_norm.candidates.features import FEATURES, Describer
from stream_norm.candidates.generators import METHODS, Search, first_method, propose
from stream_norm.candidates.morphology import Morphology
from stream_norm.pack.lexicon import Candidate, new_candidate
from stream_norm.pack.names import check_names
from stream_norm.pack.pack import Pack
from stream_norm.pack.spelling import shorten_runs
from stream_norm.pack.vocabulary import NAME, has_origin

# Longer strings are links, codes or sentences without blanks. This also bounds the work per word.
LONGEST_WORD: Final = 24
SHORTLIST: Final = 3
# Less likely candidates almost never win in context.
LEAST_PROBABILITY: Final = 0.02
# On the Zipf scale, and the length that few such words pass.
_COMMON: Final = 4.2
_LONGEST_COMMON: Final = 14
# Where nouns have capitals, an unknown word with one is mostly a name if it is this short.
_LONGEST_NAME: Final = 7


@final
class UnseenWords:
    def __init__(self, pack: Pack) -> None:
        self._search = Search(pack.spelling, pack.targets, pack.index, pack.noise, depth=1)
        self._vocabulary = pack.vocabulary
        self.morphology = Morphology(pack.vocabulary, pack.affixes, pack.spelling)
        self._describer = Describer(self._search, self.morphology, pack.noise.costs, pack.letters)
        network = pack.network
        check_names(pack.version, "generator", network.generators, METHODS)
        check_names(pack.version, "feature", network.inputs, FEATURES)
        self._methods = [method for method in METHODS if method in network.generators]
        self._nearest = [method for method in self._methods if method in ("repeats", "distance")]
        self._nouns_have_capitals = pack.spelling.conventions.capitalised_nouns
        idle = [0.0] * len(network.bias)
        rows = [*[network.inputs.get(name, idle) for name in FEATURES], network.bias]
        self._hidden = vec[float]([weight for row in rows for weight in row])
        self._output = vec[float](network.output)

    def describe(self, key: str, capitalised: bool) -> tuple[dict[str, int], list[list[float]]]:
        """The shortlist and its features. A capital marks a name, unless nouns have one."""
        short = shorten_runs(key)
        if len(short) > LONGEST_WORD or (capitalised and not self._nouns_have_capitals):
            return {}, []
        if self.morphology.is_inflected_slang(key):
            return {}, []
        if self.morphology.is_compound(key) or (capitalised and len(key) <= _LONGEST_NAME):
            proposals = self._slips_of_common_words(short)
        else:
            proposals = propose(short, self._search, self._methods)
        shortlist = self._describer.shortlist(key, proposals, SHORTLIST)
        return shortlist, self._describer.describe(key, shortlist) if shortlist else []

    def _slips_of_common_words(self, key: str) -> dict[str, int]:
        """A typo may look like a name, or be a compound by chance: `vers|stehen`."""
        if "-" in key or len(key) > _LONGEST_COMMON:
            return {}
        targets = self._search.targets
        return {
            text: bits
            for text, bits in propose(key, self._search, self._nearest).items()
            if targets.get(text, 0.0) >= _COMMON and OSA.distance(key, text) == 1
            if not has_origin(self._vocabulary.traits(text), NAME)
        }

    def candidates(self, key: str, capitalised: bool) -> list[Candidate]:
        """A Maxwell-Boltzmann distribution over learned energies, where no change has energy 0."""
        shortlist, rows = self.describe(key, capitalised)
        if not rows:
            return []
        weights = [exp(-self._energy(row)) for row in rows]
        total = 1.0 + sum(weights)
        return [
            new_candidate((text, weight / total, first_method(bits), ""))
            for (text, bits), weight in zip(shortlist.items(), weights, strict=True)
            if weight / total >= LEAST_PROBABILITY
        ]

    def _energy(self, row: list[float]) -> float:
        """The network is so small that calling numpy takes longer than these loops."""
        hidden, output = self._hidden, self._output
        size: i64 = len(output)
        sums = hidden[len(hidden) - size :]
        for number in range(i64(len(row))):
            value = row[number]
            if value:
                for unit in range(size):
                    sums[unit] += value * hidden[number * size + unit]
        energy = 0.0
        for unit in range(size):
            energy += output[unit] * (1 - 2 / (exp(2 * min(sums[unit], 20.0)) + 1))  # tanh
        return energy
