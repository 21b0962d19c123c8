"""A word type and its readings."""

from typing import Final, final

from mypy_extensions import i64

from stream_norm.pack.contrasts import Contrast
from stream_norm.pack.vocabulary import STANDARD, STANDING, trait

# The method of a change from one correct word to another, which only the neighbours can show.
CONFUSED: Final = "confusion"
_HABITS: Final = ("lexicon", "accents", "merge", CONFUSED)
# A word whose best reading is this likely is not decoded.
_SETTLED: Final = 0.98
NO_CUES: Final[dict[str, float]] = {}


@final
class Reading:
    """A state of the HMM: a standard text, or the word itself."""

    def __init__(
        self, text: str, probability: float, method: str, symbols: str, category: str = ""
    ) -> None:
        self.text = text
        self.probability = probability
        self.method = method
        self.category = category
        self.symbols = symbols
        # The log10 probability of the text out of context, which transitions are measured against.
        self.baseline = 0.0
        self.emission = 0.0
        self.cues = NO_CUES
        # Weighs the neighbours for it, against the word's likeliest reading.
        self.contrast: Contrast | None = None


@final
class WordType:
    """A word with its readings, if it has a choice. The first one leaves it as it is."""

    def __init__(
        self, key: str, traits: i64, readings: list[Reading], marked: bool, variant: bool
    ) -> None:
        self.key = key
        self.traits = traits
        self.readings = readings
        self.standard = trait(traits, STANDING) == STANDARD
        # Whether the writer took the trouble of an accent or an apostrophe.
        self.marked = marked
        # The likeliest reading, if that is a change.
        self.change: Reading | None = None
        self.symbols = key
        # Those of the likeliest reading's last symbol.
        self.best_traits = traits
        self.settled = True
        # Whether it is correct, unless a contrast gives cause to doubt that.
        self.confusable = False
        # Whether it is an accident, if it is an error at all.
        self.is_slip = False
        self.weighed = False
        # Whether it means its standard form in any context, though the gold often leaves it.
        self.variant = variant
        # Why the guards took a candidate away, if they did.
        self.refusal = ""
        # The words that may follow it in a phrase.
        self.followers: set[str] | None = None
        if readings:
            best = readings[0]
            for reading in readings:
                if reading.probability > best.probability:
                    best = self.change = reading
            self.symbols = best.symbols
            self.confusable = self.change is None and all(
                reading.method == CONFUSED for reading in readings[1:]
            )
            self.is_slip = all(reading.method not in _HABITS for reading in readings[1:])
            self.standard |= self.confusable
            self.settled = (
                best.probability >= _SETTLED or self.confusable or (variant and len(readings) == 2)
            )
