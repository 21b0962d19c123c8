"""Estimating the model of letters."""

from collections.abc import Iterable

import numpy as np

from stream_norm.pack.letter_model import LETTER_STEP, LetterModel, letter_numbers

# Each order counts as this many uses in the order above it.
_BACKOFF = 5.0


def fit_letter_model(alphabet: str, words: Iterable[str]) -> LetterModel:
    numbers = np.frombuffer(b"\0" + letter_numbers(alphabet)[1:] + b"\1", np.uint8)
    codes = np.frombuffer("\0\0".join(["", *words, ""])[:-1].encode("utf-32-le"), "<u4")
    letters = numbers[np.minimum(codes, len(numbers) - 1)]
    counts = np.zeros((len(alphabet) + 2,) * 3)
    np.add.at(counts, (letters[:-2], letters[1:-1], letters[2:]), 1)
    counts[:, 0, 0] = 0
    counts[1:, 0] = 0
    chances = np.full(len(counts), 1 / len(counts))
    for order in (counts.sum(axis=(0, 1)), counts.sum(axis=0), counts):
        chances = (order + _BACKOFF * chances) / (order.sum(axis=-1, keepdims=True) + _BACKOFF)
    return LetterModel(
        alphabet, (-np.log10(chances) / LETTER_STEP).round().clip(0, 255).astype(np.uint8)
    )
