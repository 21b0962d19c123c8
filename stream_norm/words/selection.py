"""Which of the pack's edits the user wants."""

from collections.abc import Iterable
from typing import Final, final

UNSURE: Final = "under the minimum confidence"
UNWANTED: Final = "category not chosen"


@final
class Selection:
    def __init__(self, min_confidence: float, categories: Iterable[str]) -> None:
        self._min_confidence = min_confidence
        self._categories = frozenset(categories)

    def refusal(self, confidence: float, category: str) -> str:
        """Why such an edit is not made; empty if it is."""
        if confidence < self._min_confidence:
            return UNSURE
        return "" if category in self._categories else UNWANTED
