"""What the miners need to know about words, whether a recipe or a pack supplies it."""

from typing import Protocol

from stream_norm.pack.parameters import Affixes
from stream_norm.pack.spelling import Spelling


class KnownWords(Protocol):
    spelling: Spelling
    # Every word that may be part of a pair, with its dictionary status.
    status: dict[str, int]
    standard: set[str]

    @property
    def targets(self) -> dict[str, float]:
        """The words that a noisy word may become, by falling Zipf frequency."""

    @property
    def affixes(self) -> Affixes: ...
