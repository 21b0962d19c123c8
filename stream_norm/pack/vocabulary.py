"""Every word that the builder has seen, and what it learned about each."""

from typing import Final, final

import marisa_trie
import numpy as np
from librt.strings import read_u16_le, read_u32_le
from mypy_extensions import i64
from numpy.typing import NDArray

from stream_norm.pack.language_model import UNKNOWN, LanguageModel

# The columns of the table of traits.
STANDING: Final = 0  # STANDARD, VARIANT, or 0
RARITY: Final = 1  # -log10 of its share of the language model's corpus, in RARITY_STEPs; 0 if none
CASE_HABIT: Final = 2  # how often it is capitalised inside a sentence, as a class
NEXT_HABIT: Final = 3  # how often the word after it is, as a class
ORIGIN: Final = 4  # the sum of the flags below
WORD_CLASS: Final = 5  # shared by words that keep the same company; 0 if too rare to tell
TRAITS: Final = 6
RARITY_STEP: Final = 1 / 30
# From this habit on, a word has a capital in three of ten uses inside a sentence.
OFTEN_CAPITALISED: Final = 7

STANDARD: Final = 1
# A word that has no meaning but that of its standard form, even where it is left as it is: `tho`.
VARIANT: Final = 2

NAME: Final = 1
FOREIGN: Final = 2
# Common in another language, though it may be just as common in this one.
ALSO_FOREIGN: Final = 4
# In no dictionary, but listed as a word that stays: `lol`, `rizz`.
SLANG: Final = 8
# Listed as a word that mostly stands for another: `pls`, `ur`.
NOISE: Final = 16

# A word's traits are the bytes of one integer. This one has a top bit that no stored row has.
UNSEEN: Final = 1 << 8 * TRAITS


def trait(traits: i64, column: i64) -> i64:
    return traits >> 8 * column & 0xFF


def has_origin(traits: i64, flags: i64) -> bool:
    return traits >> 8 * ORIGIN & flags != 0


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
        if number is None:
            return UNSEEN
        rows, start = self._rows, TRAITS * number
        return i64(read_u32_le(rows, start)) | i64(read_u16_le(rows, start + 4)) << 32

    def is_standard(self, word: str) -> bool:
        return trait(self.traits(word), STANDING) == STANDARD

    def is_word(self, word: str) -> bool:
        """Standard, or slang that stays."""
        traits = self.traits(word)
        return trait(traits, STANDING) == STANDARD or has_origin(traits, SLANG)

    def log_share(self, word: str) -> float:
        """The log10 probability of a word out of context."""
        return -RARITY_STEP * float(trait(self.traits(word), RARITY) or self._unknown_rarity)

    def baseline(self, symbols: str, model: LanguageModel) -> float:
        """The same for one symbol or several."""
        first, _, rest = symbols.partition(" ")
        return self.log_share(first) + (model.continuation(first, symbols) if rest else 0.0)
