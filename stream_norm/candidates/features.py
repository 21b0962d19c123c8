"""What spelling alone says about each candidate of a word."""

from typing import Final, final

from rapidfuzz.distance import OSA

from stream_norm.candidates.channel import channel_cost
from stream_norm.candidates.generators import METHODS, Search
from stream_norm.candidates.morphology import Morphology
from stream_norm.pack.letter_model import LetterModel
from stream_norm.pack.spelling import has_digit, shorten_runs

FEATURES: Final = [
    *METHODS,
    "cost",
    "edits",
    "frequency",
    "same start",
    "same end",
    "added letters",
    "same letters",
    "words",
    "odds",
    "likeness gained",
    "length",
    "lengthened",
    "has digit",
    "derived",
    "likeness",
    "lead",
]
# A phrase is as frequent as its words would be together by chance, times 10 to this power.
_COHESION: Final = 1.0
_WORDS_IN_ZIPF_SCALE: Final = 9.0
# What the shortlist takes an edit to cost, in Zipf units, and a second generator to be worth.
_ROUGH_EDIT_COST: Final = 2.0
_ROUGH_AGREEMENT: Final = 0.7


@final
class Describer:
    def __init__(
        self, search: Search, morphology: Morphology, costs: dict[str, float], letters: LetterModel
    ) -> None:
        self.search = search
        self._morphology = morphology
        self._costs = costs
        self._letters = letters

    def frequency(self, phrase: str) -> float:
        targets = self.search.targets
        if (frequency := targets.get(phrase)) is not None:
            return frequency
        words = self.search.spelling.symbols(phrase).split()
        total = sum([targets.get(word, 0.0) for word in words])
        return max(total - (len(words) - 1) * (_WORDS_IN_ZIPF_SCALE - _COHESION), 0.0)

    def shortlist(self, word: str, proposals: dict[str, int], size: int) -> dict[str, int]:
        """The `size` most promising proposals other than the word itself, by a cheap estimate."""
        proposals.pop(word, None)
        if len(proposals) <= size:
            return proposals
        short = shorten_runs(word)
        ranked = sorted(
            [
                (
                    _ROUGH_EDIT_COST * OSA.distance(short, text)
                    - _ROUGH_AGREEMENT * bits.bit_count()
                    - self.frequency(text),
                    text,
                )
                for text, bits in proposals.items()
            ]
        )
        return {text: proposals[text] for _, text in ranked[:size]}

    def describe(self, word: str, proposals: dict[str, int]) -> list[list[float]]:
        """A row of FEATURES for each proposal."""
        short = shorten_runs(word)
        likeness = self._letters.log_probability(short)
        about_word = [
            float(min(len(short), 14)),
            float(short != word),
            float(has_digit(word)),
            float(self._morphology.is_derived(word)),
            likeness / (len(short) + 1),
        ]
        rows: list[list[float]] = []
        merits: list[float] = []
        for text, bits in proposals.items():
            cost = channel_cost(text, word, self._costs, self.search.spelling)
            frequency = self.frequency(text)
            row = [float(bits >> number & 1) for number in range(len(METHODS))]
            row += [
                min(cost, 12.0),
                float(min(OSA.distance(short, text), 5)),
                frequency,
                float(ord(text[0]) == ord(word[0])),
                float(ord(text[-1]) == ord(word[-1])),
                float(max(min(len(text) - len(short), 5), -5)),
                float(len(text) == len(short) and sorted(text) == sorted(short)),
                float(text.count(" ")),
                # As a slip for this word, against as a new word of its own.
                max(min(frequency - cost - likeness - _WORDS_IN_ZIPF_SCALE, 10.0), -8.0),
                max(min(self._letters.log_probability(text) - likeness, 5.0), -5.0),
            ]
            rows.append(row + about_word)
            merits.append(frequency - cost)
        best = max(merits, default=0.0)
        for row, merit in zip(rows, merits, strict=True):
            row.append(max(merit - best, -6.0))
        return rows
