"""Contrasts: for two words that get confused, which of them the neighbours speak for.

Each is a logistic regression on hashed cues. Packs hold the hashes, so a change to them is a change
of format.
"""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64
from rapidfuzz.distance import Postfix, Prefix

from stream_norm.pack.vocabulary import WORD_CLASS, trait
from stream_norm.tables.hashing import hash_of, mixed
from stream_norm.tables.weights import Weights
from stream_norm.text.tokens import NUMBER

# A look is all that a cue can see of a neighbour, in these bits of one integer.
_CLASS: Final = 0xFF
_START: Final = 0x3FFF << 8
_END: Final = 0x3FFF << 22
_WORD: Final = 0x3FFFFFF << 36
_AFFIX: Final = 2

OFFSETS: Final = [-2, -1, 1, 2, 3]
# What each cue sees of the neighbours at those offsets.
_CUES: Final = [
    (0, _WORD, 0, 0, 0),
    (0, 0, _WORD, 0, 0),
    (_WORD, 0, 0, 0, 0),
    (0, 0, 0, _WORD, 0),
    (_WORD, _WORD, 0, 0, 0),
    (0, _WORD, _WORD, 0, 0),
    (0, 0, _WORD, _WORD, 0),
    (0, _END, 0, 0, 0),
    (0, 0, _END, 0, 0),
    (0, 0, _START, 0, 0),
    (0, _CLASS, 0, 0, 0),
    (0, 0, _CLASS, 0, 0),
    (_CLASS, 0, 0, 0, 0),
    (0, 0, 0, _CLASS, 0),
    (0, 0, 0, 0, _CLASS),
    (_CLASS, _CLASS, 0, 0, 0),
    (0, _CLASS, _CLASS, 0, 0),
    (0, 0, _CLASS, _CLASS, 0),
]
_MASKS: Final = vec[i64]([mask for cue in _CUES for mask in cue])
# Stands for all names in a contrast, and so for whatever else a noisy word is when it is no error.
ANY_NAME: Final = "<name>"
ANY_NUMBER: Final = f"<{NUMBER}>"
# The log odds that one step of a stored weight stands for.
WEIGHT_STEP: Final = 1 / 12


def look_of(text: str, start: i64, end: i64, traits: i64) -> i64:
    """That of the symbol `text[start:end]`."""
    first = hash_of(text, start, min(start + _AFFIX, end)) >> 41 & _START
    last = hash_of(text, max(end - _AFFIX, start), end) >> 27 & _END
    return hash_of(text, start, end) >> 1 & _WORD | last | first | trait(traits, WORD_CLASS)


def cues_of(looks: vec[i64]) -> vec[i64]:
    """`looks` are those of the neighbours at OFFSETS."""
    masks, width = _MASKS, i64(len(looks))
    cues = vec[i64]([0] * (len(masks) // width))
    for number in range(i64(len(cues))):
        cue = number + 1
        for place in range(width):
            if mask := masks[number * width + place]:
                cue = mixed(cue, looks[place] & mask)
        cues[number] = cue
    return cues


def pattern_of(one: str, other: str) -> tuple[str, str]:
    """Where two words differ: `*é` and `*er` for `aimé` and `aimer`."""
    head: int = Prefix.similarity(one, other)
    tail: int = Postfix.similarity(one[head:], other[head:])
    if head and head + tail == min(len(one), len(other)):
        head -= 1
    before, after = "*" * (head > 0), "*" * (tail > 0)
    return (
        before + one[head : len(one) - tail] + after,
        before + other[head : len(other) - tail] + after,
    )


def contrast_name(one: str, other: str) -> str:
    """That of the contrast whose weights speak for `other` against `one`."""
    return f"{one}>{other}"


def seed_of(name: str) -> i64:
    return hash_of(name, 0, len(name))


@final
class Contrast:
    def __init__(self, weights: Weights, name: str, bias: float, sign: float) -> None:
        self._weights = weights
        self._seed: i64 = seed_of(name)
        self._bias = bias
        self._sign = sign

    def evidence(self, cues: vec[i64]) -> float:
        """The log of how much likelier these cues are beside one word than beside the other."""
        total: i64 = 0
        for cue in cues:
            total += self._weights.get(mixed(self._seed, cue))
        return self._sign * (self._bias + WEIGHT_STEP * float(total))


@final
class Contrasts:
    def __init__(self, biases: dict[str, float], weights: Weights) -> None:
        self.biases = biases
        self.weights = weights

    def between(self, rival: str, word: str) -> Contrast | None:
        """The evidence for `word` against `rival`: their own, or else that of their pattern."""
        return self._named(rival, word) or self._named(*pattern_of(rival, word))

    def _named(self, rival: str, word: str) -> Contrast | None:
        name = contrast_name(min(rival, word), max(rival, word))
        bias = self.biases.get(name)
        if bias is None:
            return None
        return Contrast(self.weights, name, bias, 1.0 if rival < word else -1.0)
