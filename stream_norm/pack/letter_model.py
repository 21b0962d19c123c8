"""How much a string looks like a word of the language, by its trigrams of letters."""

from typing import Final, final

import numpy as np
from mypy_extensions import i64
from numpy.typing import NDArray

# The log10 probability that one step of the table stands for.
LETTER_STEP: Final = 1 / 20


def letter_numbers(alphabet: str) -> bytes:
    """By code point. 0 stands for a word's ends, and 1 for any other character."""
    numbers = bytearray([1] * (ord(max(alphabet)) + 1))
    for number, letter in enumerate(alphabet, 2):
        numbers[ord(letter)] = number
    return bytes(numbers)


@final
class LetterModel:
    """`table[a, b, c]` is the cost of the letter `c` after `a` and `b`. It may be empty."""

    def __init__(self, alphabet: str, table: NDArray[np.uint8]) -> None:
        self.table = table
        self._costs: bytes = table.tobytes()
        self._size: i64 = len(table)
        self._numbers = letter_numbers(alphabet)

    def log_probability(self, word: str) -> float:
        size, numbers = self._size, self._numbers
        if not size:
            return 0.0
        total: i64 = 0
        history: i64 = 0
        for at in range(i64(len(word))):
            code = ord(word[at])
            history = history % (size * size) * size + (numbers[code] if code < len(numbers) else 1)
            total += self._costs[history]
        return -LETTER_STEP * float(total + self._costs[history % (size * size) * size])
