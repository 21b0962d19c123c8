"""Mined pairs, and the test that keeps a change of meaning out of them."""

from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz.distance import OSA

from lexicon_builder.mining.known_words import KnownWords
from stream_norm.pack.spelling import shorten_runs, squeeze

# The Zipf frequency of the short words that get run together with others.
_FUNCTION_WORD = 6.0


class Pair(NamedTuple):
    noisy: str
    standard: str
    score: float


def best_pairs(pairs: list[Pair]) -> dict[str, Pair]:
    return {pair.noisy: pair for pair in sorted(pairs, key=lambda pair: (pair.score, pair))}


class Meanings:
    """Tells a spelling from the opposites and inflections that embeddings put beside it."""

    def __init__(
        self,
        words: KnownWords,
        negative_prefixes: Sequence[str],
        negations: Sequence[str],
        antonyms: Sequence[tuple[str, str]],
    ) -> None:
        self._words = words
        self._prefixes = negative_prefixes
        self._negations = negations
        self._suffixes = [suffix for suffix in words.affixes.suffixes if "'" not in suffix]
        self._listed: dict[str, list[str]] = {}
        for one, other in antonyms:
            self._listed.setdefault(one, []).append(other)
            self._listed.setdefault(other, []).append(one)

    def antonyms(self, word: str) -> list[str]:
        forms = [prefix + word for prefix in self._prefixes]
        forms += [word[len(one) :] for one in self._prefixes if word.startswith(one)]
        derived = [form for form in forms if min(len(form), len(word)) > 3]
        return self._listed.get(word, []) + [one for one in derived if one in self._words.targets]

    def _inflections(self, word: str) -> list[str]:
        stems = [word] + [word[: -len(end)] for end in self._suffixes if word.endswith(end)]
        forms = stems + [stem + end for stem in stems for end in self._suffixes]
        return [form for form in forms if form != word and form in self._words.standard]

    def _has_another_word(self, noisy: str, standard: str) -> bool:
        """`alot` is not `lot`."""
        extras = (noisy.removeprefix(standard), noisy.removesuffix(standard))
        return any(self._words.targets.get(extra, 0.0) >= _FUNCTION_WORD for extra in extras)

    def differ(self, noisy: str, standard: str, *, context_decides: bool = False) -> bool:
        """Whether `noisy` is more plausibly a relative of `standard` than a spelling of it.

        `context_decides` leaves the choice among the inflections of `standard` to the caller.
        """
        fold = self._words.spelling.fold
        if squeeze(fold(noisy)) == squeeze(fold(standard)) and noisy not in self._negations:
            return False
        if noisy in self._words.standard or noisy in self._negations:
            return True
        if any(standard == noisy.removesuffix(end) for end in self._suffixes):
            return True
        if any(standard == noisy.removeprefix(start) for start in self._prefixes):
            return True
        if self._has_another_word(noisy, standard):
            return True
        if noisy in self._words.targets and standard in self._inflections(noisy):
            return True
        short = fold(shorten_runs(noisy))
        own = OSA.distance(short, fold(standard))
        if any(OSA.distance(short, fold(other)) <= own for other in self.antonyms(standard)):
            return True
        others = [] if context_decides else self._inflections(standard)
        return any(OSA.distance(short, fold(other)) < own for other in others)
