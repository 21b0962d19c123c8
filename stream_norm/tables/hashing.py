"""Hashing a stretch of text where it stands, with no string made of it."""

from collections.abc import Collection
from typing import Final, final

from mypy_extensions import i64, u64

HASH_BITS: Final = 63
_HASH_MASK: Final = 0x7FFFFFFFFFFFFFFF
_MULTIPLIER: Final = 0x5851F42D4C957F2D
# With this many bits for each member, about one other string in 20 gets through a sieve.
_BITS_PER_MEMBER: Final = 16


def hash_of(text: str, start: i64, end: i64, hashed: i64 = 0) -> i64:
    """The hash of `text[start:end]`, after the text whose hash is `hashed`. Use its top bits."""
    state = u64(hashed)
    for at in range(start, end):
        code: u64 = ord(text[at])
        state = (state ^ code) * _MULTIPLIER & _HASH_MASK
    return i64(state)


def mixed(hashed: i64, number: i64) -> i64:
    """A hash of two numbers that are not negative. All its bits may be used."""
    state = u64(hashed ^ number)
    state = (state ^ state >> 31) * _MULTIPLIER & _HASH_MASK
    return i64(state ^ state >> 29)


@final
class Sieve:
    """Tells most strings from the members of a set, in a table that fits the processor's cache."""

    def __init__(self, members: Collection[str]) -> None:
        bits = (_BITS_PER_MEMBER * len(members) | 8).bit_length()
        self._shift: i64 = HASH_BITS - bits
        table = bytearray(1 << bits - 3)
        for member in members:
            bit = hash_of(member, 0, len(member)) >> self._shift
            table[bit >> 3] |= 1 << (bit & 7)
        self._table = bytes(table)

    def may_hold(self, hashed: i64) -> bool:
        bit = hashed >> self._shift
        return i64(self._table[bit >> 3]) >> (bit & 7) & 1 == 1
