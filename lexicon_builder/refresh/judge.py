"""Decides whether a new word is a spelling of a standard word, and of which.

A synonym shares a word's contexts but not its letters, and a name or a new word shares only
letters. So a spelling must look like its word, and no other word may fit its contexts as well.
"""

from collections import defaultdict
from math import sqrt
from typing import NamedTuple

from lexicon_builder.mining import bertaglia, htait
from lexicon_builder.mining.embeddings import Vectors
from lexicon_builder.refresh.fit import fits, mean_association
from lexicon_builder.refresh.likeness import Likeness
from lexicon_builder.refresh.recent_words import RecentWords, foreign_words
from lexicon_builder.refresh.relatives import Relatives
from lexicon_builder.refresh.uses import Uses
from lexicon_builder.sources.census import LEAST_POSTS, UNUSED
from stream_norm.pack.pack import Pack
from stream_norm.pack.spelling import shorten_runs

# The bounds were chosen on held-out English posts, between the plantings of seeds 0 to 2 of
# benchmarks/refresh.py and the real words that refresh_restraint.py hides. Fits are in log10.
_LEAST_LIKENESS = 0.6
_LEAST_FIT, _LEAST_TOTAL_FIT, _STANDARD_ERRORS = 0.8, 10.0, 2.0
_LEAD, _LEAD_WITH_ANOTHER_START = 0.25, 0.8
# A close look-alike needs less fit, and no lead if the embeddings also put it this near.
_CLOSE_LIKENESS, _LEAST_CLOSE_FIT, _CLOSE_RANK = 0.75, 0.5, 5
_LEAST_SHOWN_FIT = 1.5
_MOST_CAPITALS = 0.35
# Well under the fit that admits an entry, so that none comes and goes by chance.
_REFUTING_FIT, _REFUTING_AUTHORS = 0.1, 10
# A word is no slip for one that fits under this, or that is not twice as common and fits badly.
_MISFIT, _MOST_SLIPS = -1.0, 0.5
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
        self._relatives = Relatives(pack, words)
        self._mined: dict[str, set[str]] = defaultdict(set)
        if self._embedded:
            pairs = bertaglia.mine([vectors], words)
            pairs += htait.mine(vectors, words, self._relatives.meanings)
            for noisy, standard, _ in pairs:
                self._mined[noisy].add(standard)

    def weigh(self, noisy: str, uses: Uses, present: str | None) -> Verdict:
        """`present` is the pack's own reading, which another must beat."""
        pack, likeness = self._pack, self._likeness
        proposed = likeness.look_alikes(noisy) | self._mined[noisy] | {present or noisy}
        proposed.discard(noisy)
        alike = sorted(one for one in proposed if likeness.between(noisy, one) >= _LEAST_LIKENESS)
        if not alike:
            return Verdict(None)
        standard = max(alike, key=lambda word: mean_association(word, uses, pack))
        voices = fits(standard, uses, pack)
        fit = float(voices.mean())
        if fit < (_LEAST_CLOSE_FIT if self._is_close(noisy, standard) else _LEAST_FIT):
            return Verdict(None)
        if doubt := self._word_of_its_own(noisy, standard):
            return Verdict(standard, doubt)
        is_sure = fit * sqrt(len(voices) - 1) >= _STANDARD_ERRORS * voices.std()
        if voices.sum() < _LEAST_TOTAL_FIT or not is_sure:
            return Verdict(standard, "too little evidence so far")
        neighbours = self._neighbours(noisy)
        rivals = {*proposed, *self._standards[:_COMMON_RIVALS], *neighbours}
        best, rival = max((mean_association(one, uses, pack), one) for one in rivals - {standard})
        lead = mean_association(standard, uses, pack) - best
        if lead < self._lead_needed(noisy, standard, neighbours):
            return Verdict(standard, f"“{rival}” fits about as well")
        return Verdict(standard, "", f"fit {fit:.1f}, ahead of “{rival}” by {lead:.1f}")

    def is_worth_showing(self, noisy: str, standard: str, uses: Uses) -> bool:
        """Some word fits a few contexts by chance, so a mere guess must look and fit very well."""
        is_alike = self._is_close(noisy, standard) and self._likeness.starts_alike(noisy, standard)
        return is_alike and bool(fits(standard, uses, self._pack).mean() >= _LEAST_SHOWN_FIT)

    def refutation(self, noisy: str, standard: str, uses: Uses) -> str:
        """Why an entry that was learned earlier no longer holds; empty if it may still."""
        if len(uses.contexts) < _REFUTING_AUTHORS:
            return ""
        if (self._words.capital_share(noisy) or 0.0) > 1 - _MOST_CAPITALS:
            return "now written like a name"
        fit = fits(standard, uses, self._pack).mean()
        return f"its fit has fallen to {fit:.1f}" if fit < _REFUTING_FIT else ""

    def why_leave(self, noisy: str, guess: str, uses: Uses, is_listed: bool) -> str:
        """Why a word that many write alike is no error for the pack's guess; empty if it may be.

        A slip is far rarer than its word, and stands where that word would.
        """
        words, fold = self._words, self._pack.spelling.fold
        # Whole crowds leave accents and apostrophes out, and stretch a word in the same way.
        is_stretched = shorten_runs(noisy) != noisy and self._pack.vocabulary.is_word(guess)
        if is_stretched or fold(noisy) == fold(guess):
            return ""
        fit = float(fits(guess, uses, self._pack).mean())
        usage = words.usage.get(noisy, UNUSED)
        # Not in capitals throughout, as an acronym may be.
        titled = (usage.capitalised - usage.upper) / max(usage.inside, LEAST_POSTS)
        if titled > 1 - _MOST_CAPITALS and fit < _LEAST_CLOSE_FIT:
            return f"written like a name, and fit {fit:.1f} for “{guess}”"
        # A listed shortening may well be commoner than its words, and stand where they would not.
        if is_listed:
            return ""
        rivals = min(words.usage.get(part, UNUSED).posts for part in guess.split())
        is_too_common = uses.posts >= _MOST_SLIPS * rivals
        if fit < (_LEAST_CLOSE_FIT if is_too_common else _MISFIT):
            return f"fit {fit:.1f} for “{guess}”, which {rivals:,} posts have"
        return ""

    def _lead_needed(self, noisy: str, standard: str, neighbours: list[str]) -> float:
        if not self._likeness.starts_alike(noisy, standard):
            return _LEAD_WITH_ANOTHER_START
        is_near = standard in neighbours[:_CLOSE_RANK]
        return 0.0 if is_near and self._is_close(noisy, standard) else _LEAD

    def _is_close(self, noisy: str, standard: str) -> bool:
        return self._likeness.between(noisy, standard) >= _CLOSE_LIKENESS

    def _word_of_its_own(self, noisy: str, standard: str) -> str:
        words = self._words
        if min(len(noisy), len(standard)) < _SHORTEST:
            return "too short to tell"
        capitals = words.capital_share(noisy)
        # With no evidence of its own, a look-alike of a name is another name.
        if capitals is None:
            capitals = words.capital_share(standard) or 0.0
        if capitals > _MOST_CAPITALS:
            return "written like a name"
        if noisy in foreign_words(self._pack.lang):
            return "a word of another language"
        if self._relatives.are_related(noisy, standard):
            return "an inflection, a compound or a derived word"
        if self._relatives.are_minimal_pair(noisy, standard):
            return "one sound apart, as two words often are"
        return ""

    def _neighbours(self, noisy: str) -> list[str]:
        vectors = self._vectors
        if noisy not in vectors.number or not self._embedded:
            return []
        nearest = next(vectors.nearest(vectors.of([noisy]), self._embedded, _NEIGHBOURING_RIVALS))
        return [word for word, _ in nearest]
