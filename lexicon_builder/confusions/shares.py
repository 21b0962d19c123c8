"""How often a correct word is meant for another, out of context."""

from lexicon_builder.language.accents import accent_rates, letter_in_place
from lexicon_builder.sources.labels import Labels
from lexicon_builder.sources.words import Words

# A contrast's own mistakes pass for writers' errors, so the rate that it measures is bounded. An
# accent is wrong in a real word at most this many times as often as in one where that shows.
_ACCENT_LEEWAY = 2.0
_MOST_ACCENT_SHARE, _MOST_OTHER_SHARE = 0.9, 0.15
# What that estimate is worth, in labelled uses of the word.
_ESTIMATE_USES = 30
_MOST_LABELLED_RATE = 0.3


class Shares:
    def __init__(self, words: Words, gold: Labels) -> None:
        self._fold = words.spelling.fold
        self._accents = {place: dict(found) for place, found in accent_rates(words).items()}
        self._gold = gold

    def of(self, written: str, meant: str, rate: float, ratio: float) -> float:
        """`rate` and `ratio` are those of a `Confusion`."""
        most = _MOST_OTHER_SHARE
        if len(written) == len(meant) and self._fold(written) == self._fold(meant):
            rate = min(rate, _ACCENT_LEEWAY * self._accent_rate(written, meant))
            most = _MOST_ACCENT_SHARE
        estimate = min(ratio * rate / (1 - rate), most)
        counts = self._gold.get(written, {})
        errors = counts.get(meant, 0.0) + _ESTIMATE_USES * estimate
        return errors / (sum(counts.values()) + _ESTIMATE_USES)

    def labelled_rate(self, written: str, meant: str, ratio: float) -> float:
        """The rate that the labels alone show, which errs low."""
        odds = self.of(written, meant, 0.0, ratio) / ratio
        return min(odds / (1 + odds), _MOST_LABELLED_RATE)

    def _accent_rate(self, written: str, meant: str) -> float:
        return min(
            self._accents.get(letter_in_place(meant, at), {}).get(letter, 0.0)
            for at, letter in enumerate(written)
            if letter != meant[at]
        )
