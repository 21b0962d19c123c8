"""How sure an edit is, and whether the user wants it."""

from collections.abc import Iterable
from math import exp, log
from typing import Final, final

UNSURE: Final = "under the minimum confidence"
UNWANTED: Final = "category not chosen"
# The calibration of the methods that have none of their own.
OTHER_METHODS: Final = "other"
_MOST_SURE: Final = 0.998


def log_odds(probability: float) -> float:
    probability = min(max(probability, 1 - _MOST_SURE), _MOST_SURE)
    return log(probability / (1 - probability))


@final
class Selection:
    def __init__(
        self, min_confidence: float, categories: Iterable[str], calibration: dict[str, list[float]]
    ) -> None:
        self._min_confidence = min_confidence
        self._categories = frozenset(categories)
        self._calibration = calibration

    def confidence(self, probability: float, method: str) -> float:
        """The share of such edits that are right, where the model gives them `probability`."""
        line = self._calibration.get(method) or self._calibration.get(OTHER_METHODS)
        if line is not None and method != "override":
            probability = 1 / (1 + exp(-line[0] * log_odds(probability) - line[1]))
        return int(probability * 100 + 0.5) / 100

    def refusal(self, confidence: float, category: str) -> str:
        """Why such an edit is not made; empty if it is."""
        if confidence < self._min_confidence:
            return UNSURE
        return "" if category in self._categories else UNWANTED
