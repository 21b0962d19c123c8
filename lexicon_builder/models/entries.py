"""From the ranker's candidates, the lists and the confusions to the entries of a lexicon."""

from collections import defaultdict
from string import digits

from lexicon_builder.confusions.learning import Confusion
from lexicon_builder.confusions.pairs import Origin
from lexicon_builder.models.hyphens import hyphenated_phrases
from lexicon_builder.sources.standard import is_standard_text
from lexicon_builder.study import Study
from stream_norm.candidates.lengthening import Lengthening
from stream_norm.editing.casing import NOUN_HABIT
from stream_norm.pack.lexicon import Candidate
from stream_norm.pack.vocabulary import CASE_HABIT, trait
from stream_norm.text.categories import CONFUSION
from stream_norm.words.readings import CONFUSED

Table = dict[str, list[Candidate]]

# A rare word gets an entry only if context has a fair chance to make it an edit.
_RARE_FREQUENCY, _RARE_LEAST_PROBABILITY = 2.5, 0.05
_MARKED_PROBABILITY = 0.8
# A list is seldom wrong about a word, but any word can be a name.
_LISTED_PROBABILITY = 0.995
# The posts show only the common confusions. The others are assumed to happen at least this often,
# though never in more or fewer than these shares of the written word's uses.
_ASSUMED_RATES = {Origin.LISTED: 0.03, Origin.PATTERN: 0.005, Origin.SOUND: 0.0}
_MOST_ASSUMED_SHARES = {Origin.LISTED: 0.1, Origin.PATTERN: 0.02, Origin.SOUND: 0.0}
_LEAST_LISTED_SHARE = 0.003
_LEAST_SHARE = 0.002


class Entries:
    def __init__(self, study: Study) -> None:
        self._study = study
        self._obeys = study.recipe.obey_exceptions
        self._lengthening = Lengthening(study.vocabulary, study.morphology, study.words.spelling)
        self._fixed = hyphenated_phrases(study) if study.recipe.restore_hyphens else {}
        self._confusions: dict[str, list[Confusion]] = defaultdict(list)
        for one in study.confusions.found:
            self._confusions[one.written].append(one)
        for key, shares in study.written.items() if self._obeys else []:
            self._fixed[key] = [
                Candidate(
                    text, share * _LISTED_PROBABILITY, "lexicon", study.kinds.get((key, text), "")
                )
                for text, share in sorted(shares.items(), key=lambda item: -item[1])
                if text != key
            ]
        for key in study.recipe.expand:
            self._fixed[key] = [Candidate(study.recipe.expand[key], _LISTED_PROBABILITY, "lexicon")]

    def is_ranked(self, key: str) -> bool:
        """False where a list has the last word, or the rule for lengthening."""
        if self._study.morphology.is_inflected_slang(key) or self._is_number(key):
            return False
        return key not in self._fixed and not (self._obeys and self._is_lengthened(key))

    def _is_number(self, key: str) -> bool:
        """`4th` is not `forth`."""
        ending = key.lstrip(digits)
        return self._obeys and ending != key and ending in self._study.recipe.spelling.ordinals

    def _is_lengthened(self, key: str) -> bool:
        return self._lengthening.applies(key, self._study.vocabulary.traits(key))

    def table(self, ranked: Table) -> Table:
        table = {
            key: self._entry(key, found) for key, found in ranked.items() if self.is_ranked(key)
        }
        table |= self._fixed
        for key, confusions in self._confusions.items():
            table[key] = self._with_confusions(table.get(key, []), confusions)
        table = _with_apostrophes(table) | table
        for key, found in table.items():
            if not found and not self._obeys and self._is_lengthened(key):
                # An entry that changes nothing, or the rule would cut what the gold leaves.
                table[key] = [Candidate(key[:-1], 0.001, "repeats")]
            elif self._study.recipe.restore_case:
                table[key] = [
                    one._replace(text=self._with_inner_capitals(one.text)) for one in found
                ]
        return table

    def _entry(self, key: str, found: list[Candidate]) -> list[Candidate]:
        words = self._study.words
        if words.frequency(key) < _RARE_FREQUENCY:
            found = [one for one in found if one.probability >= _RARE_LEAST_PROBABILITY]
        if not self._obeys:
            return found
        found = [one for one in found if is_standard_text(one.text, words)]
        found = [one for one in found if not words.are_variants(key, one.text)]
        if key in words.standard and key not in self._study.recipe.negations:
            has_contrast = self._study.confusions.contrasts.between
            return [
                one._replace(method=CONFUSED) if has_contrast(key, one.text) else one
                for one in found
            ]
        return found

    def _with_confusions(
        self, found: list[Candidate], confusions: list[Confusion]
    ) -> list[Candidate]:
        entry = {one.text: one for one in found}
        for confusion in confusions:
            share, rival = _share(confusion), entry.get(confusion.meant)
            if confusion.written in self._fixed:
                if rival or confusion.origin != Origin.LISTED:
                    continue
                share = min(share, (1 - sum(one.probability for one in found)) / 2)
            elif (
                confusion.written in self._study.recipe.negations
                and confusion.origin != Origin.LISTED
            ):
                continue
            elif rival and not confusion.is_own:
                share = max(share, rival.probability)
            if share >= _LEAST_SHARE:
                entry[confusion.meant] = Candidate(confusion.meant, share, CONFUSED, CONFUSION)
        scale = max(sum(one.probability for one in entry.values()) / _LISTED_PROBABILITY, 1.0)
        return [one._replace(probability=one.probability / scale) for one in entry.values()]

    def _with_inner_capitals(self, text: str) -> str:
        """`zu Hause`. The first word's case is decided in context."""
        first, *rest = text.split(" ")
        traits = self._study.vocabulary.traits
        rest = [w.title() if trait(traits(w), CASE_HABIT) == NOUN_HABIT else w for w in rest]
        return " ".join([first, *rest])


def _share(confusion: Confusion) -> float:
    # Writers run words together far more often than they part them.
    rate = 0.0 if " " in confusion.written else _ASSUMED_RATES[confusion.origin]
    assumed = min(confusion.ratio * rate, _MOST_ASSUMED_SHARES[confusion.origin])
    return max(confusion.share, assumed, _LEAST_LISTED_SHARE * (confusion.origin == Origin.LISTED))


def _with_apostrophes(table: Table) -> Table:
    """Entries for the words whose missing letters an apostrophe marks: `goin'`, `'em`."""
    marked: Table = {}
    for key, found in table.items():
        if len(key) > 1 and found and found[0].probability >= _MARKED_PROBABILITY:
            best = found[0]
            if best.text[:-1] == key:
                marked[f"{key}'"] = [best]
            elif best.text.endswith(key) and best.method == "lexicon":
                marked[f"'{key}"] = [best]
    return marked
