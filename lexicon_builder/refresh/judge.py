"""Decides whether a new word is a spelling of a standard word, and of which.

A synonym shares a word's contexts but not its letters, and a name or a new word shares only
letters. So a spelling must look like its word, and no other word may fit its contexts as well.
"""

from collections import defaultdict
from math import sqrt
from typing import NamedTuple

from lexicon_builder.mining import bertaglia, htait
from lexicon_builder.mining.embeddings import Vectors
from lexicon_builder.mining.pairs import Meanings
from lexicon_builder.refresh.fit import fits, mean_association
from lexicon_builder.refresh.likeness import Likeness
from lexicon_builder.refresh.recent_words import RecentWords, foreign_words
from lexicon_builder.refresh.uses import Uses
from stream_norm.candidates.morphology import Morphology
from stream_norm.pack.pack import Pack
from stream_norm.pack.spelling import squeeze

# The bounds were chosen on held-out English posts, between the plantings of seed 0 of
# benchmarks/refresh.py and all real non-standard words of those posts. Fits are in log10.
_LEAST_LIKENESS = 0.6
_LEAST_FIT, _LEAST_TOTAL_FIT, _STANDARD_ERRORS = 0.7, 10.0, 3.0
_LEAD, _LEAD_WITH_ANOTHER_START = 0.25, 0.8
_MOST_CAPITALS = 0.35
# Well under the fit that admits an entry, so that none comes and goes by chance.
_REFUTING_FIT, _REFUTING_AUTHORS = 0.2, 10
# Shorter strings are initials and interjections.
_SHORTEST = 3
# The language model knows too little of rarer words to vouch for them.
_STANDARDS = 15_000
_COMMON_RIVALS, _NEIGHBOURING_RIVALS = 600, 50


class Verdict(NamedTuple):
    """`standard` is the best look-alike, if any fits. `doubt` is empty if it is to be learned."""

    standard: str | None
    doubt: str = ""
    evidence: str = ""


class Judge:
    def __init__(self, pack: Pack, words: RecentWords, vectors: Vectors) -> None:
        self._pack = pack
        self._words = words
        self._vectors = vectors
        self._standards = [word for word in pack.targets if word in words.standard][:_STANDARDS]
        self._embedded = [word for word in self._standards if word in vectors.number]
        self._likeness = Likeness(pack, self._standards)
        self._morphology = Morphology(pack.vocabulary, pack.affixes, pack.spelling)
        self._meanings = Meanings(words, pack.affixes.prefixes, pack.guards.negations, [])
        self._mined: dict[str, set[str]] = defaultdict(set)
        if self._embedded:
            pairs = bertaglia.mine([vectors], words) + htait.mine(vectors, words, self._meanings)
            for noisy, standard, _ in pairs:
                self._mined[noisy].add(standard)

    def weigh(self, noisy: str, uses: Uses) -> Verdict:
        pack, likeness = self._pack, self._likeness
        proposed = likeness.look_alikes(noisy) | self._mined[noisy]
        alike = sorted(one for one in proposed if likeness.between(noisy, one) >= _LEAST_LIKENESS)
        if not alike:
            return Verdict(None)
        standard = max(alike, key=lambda word: mean_association(word, uses, pack))
        voices = fits(standard, uses, pack)
        fit = float(voices.mean())
        if fit < _LEAST_FIT:
            return Verdict(None)
        if doubt := self._word_of_its_own(noisy, standard):
            return Verdict(standard, doubt)
        is_sure = fit * sqrt(len(voices) - 1) >= _STANDARD_ERRORS * voices.std()
        if voices.sum() < _LEAST_TOTAL_FIT or not is_sure:
            return Verdict(standard, "too little evidence so far")
        rivals = {*proposed, *self._standards[:_COMMON_RIVALS], *self._neighbours(noisy)}
        best, rival = max((mean_association(one, uses, pack), one) for one in rivals - {standard})
        lead = mean_association(standard, uses, pack) - best
        if lead < (_LEAD if likeness.starts_alike(noisy, standard) else _LEAD_WITH_ANOTHER_START):
            return Verdict(standard, f"“{rival}” fits about as well")
        return Verdict(standard, "", f"fit {fit:.1f}, ahead of “{rival}” by {lead:.1f}")

    def refutation(self, noisy: str, standard: str, uses: Uses) -> str:
        """Why an entry that was learned earlier no longer holds; empty if it may still."""
        if len(uses.contexts) < _REFUTING_AUTHORS:
            return ""
        if (self._words.capital_share(noisy) or 0.0) > 1 - _MOST_CAPITALS:
            return "now written like a name"
        fit = fits(standard, uses, self._pack).mean()
        return f"its fit has fallen to {fit:.1f}" if fit < _REFUTING_FIT else ""

    def _word_of_its_own(self, noisy: str, standard: str) -> str:
        words = self._words
        if min(len(noisy), len(standard)) < _SHORTEST:
            return "too short to tell"
        capitals = words.capital_share(noisy)
        # With no evidence of its own, a look-alike of a name is another name.
        if (capitals if capitals is not None else words.capital_share(standard) or 0) > (
            _MOST_CAPITALS
        ):
            return "written like a name"
        if noisy in foreign_words(self._pack.lang):
            return "a word of another language"
        if (
            self._meanings.differ(noisy, standard)
            or self._morphology.is_derived(noisy)
            or self._morphology.is_compound(noisy)
            or self._is_built_on(noisy, standard)
        ):
            return "an inflection, a compound or a derived word"
        return ""

    def _is_built_on(self, noisy: str, standard: str) -> bool:
        """`doggo` and `fugly` add to a word; `nightt` and `nighth` only spell its end otherwise."""
        spelling = self._pack.spelling
        head, found, tail = squeeze(spelling.fold(noisy)).partition(
            squeeze(spelling.fold(standard))
        )
        return bool(found and (head or len(tail) > 1 or tail in spelling.vowels or tail.isdigit()))

    def _neighbours(self, noisy: str) -> list[str]:
        vectors = self._vectors
        if noisy not in vectors.number or not self._embedded:
            return []
        nearest = next(vectors.nearest(vectors.of([noisy]), self._embedded, _NEIGHBOURING_RIVALS))
        return [word for word, _ in nearest]
