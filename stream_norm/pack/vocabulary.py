"""Every word that the builder has seen, and what it learned about each."""

from typing import Final, final

import marisa_trie
import numpy as np
from librt.strings import read_u32_le
from mypy_extensions import i64
from numpy.typing import NDArray

from stream_norm.pack.language_model import UNKNOWN, LanguageModel

# The columns of the table of traits.
STANDING: Final = 0  # STANDARD, VARIANT, or 0
RARITY: Final = 1  # -log10 of its share of the language model's corpus, in RARITY_STEPs; 0 if none
CASE_HABIT: Final = 2  # how often it is capitalised inside a sentence, as a class
NEXT_HABIT: Final = 3  # how often the word after it is, as a class
TRAITS: Final = 4
RARITY_STEP: Final = 1 / 30

STANDARD: Final = 1
# A word that has no meaning but that of its standard form, even where it is left as it is: `tho`.
VARIANT: Final = 2

# A word's traits are the bytes of one integer. This one has a top bit that no stored row has.
UNSEEN: Final = 1 << 8 * TRAITS


def trait(traits: i64, column: i64) -> i64:
    return traits >> 8 * column & 0xFF


def without_rarity(traits: i64) -> i64:
    return traits & ~(0xFF << 8 * RARITY)


@final
class Vocabulary:
    def __init__(self, words: marisa_trie.Trie, table: NDArray[np.uint8]) -> None:
        self.words = words
        self.table = table
        self._number = words.get
        self._rows: bytes = table.tobytes()
        self._unknown_rarity = trait(self.traits(UNKNOWN), RARITY)

    def traits(self, word: str) -> i64:
        number: int | None = self._number(word)
        return UNSEEN if number is None else i64(read_u32_le(self._rows, TRAITS * number))

    def is_standard(self, word: str) -> bool:
        return trait(self.traits(word), STANDING) == STANDARD

    def log_share(self, word: str) -> float:
        """The log10 probability of a word out of context."""
        return -RARITY_STEP * float(trait(self.traits(word), RARITY) or self._unknown_rarity)

    def baseline(self, symbols: str, model: LanguageModel) -> float:
        """The same for one symbol or several."""
        first, _, rest = symbols.partition(" ")
        return self.log_share(first) + (model.continuation(first, symbols) if rest else 0.0)
