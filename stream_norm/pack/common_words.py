"""The traits of the commonest words, one read from memory away. The trie takes about six."""

from collections.abc import Mapping
from typing import Final, final

import numpy as np
from librt.strings import read_u32_le
from mypy_extensions import i64
from numpy.typing import NDArray

from stream_norm.tables.hashing import HASH_BITS, hash_of

# Each adds about 5 bytes to a pack, and German has room for about this many.
_MOST_WORDS: Final = 200_000
# A slot holds three bytes of its word's hash, which are 0 if it is empty, and four of traits.
SLOT_BYTES: Final = 7
_CHECK_MASK: Final = 0xFFFFFF
# The answer for a word that is not here, and for those that share a slot's three bytes.
ABSENT: Final = 0xFFFFFFFF


@final
class CommonWords:
    """Words are not stored, so one unknown word in about 5 million is taken for a known one."""

    def __init__(self, slots: NDArray[np.uint8]) -> None:
        self._bytes: bytes = slots.tobytes()
        self._count: i64 = len(slots)

    @property
    def slots(self) -> NDArray[np.uint8]:
        return np.frombuffer(self._bytes, np.uint8).reshape(-1, SLOT_BYTES)

    def traits(self, hashed: i64) -> i64:
        slot, check = _place(hashed, self._count)
        while (found := i64(read_u32_le(self._bytes, slot * SLOT_BYTES)) & _CHECK_MASK) != 0:
            if found == check:
                return i64(read_u32_le(self._bytes, slot * SLOT_BYTES + 3))
            slot = slot + 1 if slot + 1 < self._count else 0
        return ABSENT


def _place(hashed: i64, count: i64) -> tuple[i64, i64]:
    top = hashed >> (HASH_BITS - 24)
    return top * count >> 24, (hashed >> (HASH_BITS - 48) & _CHECK_MASK) or 1


def make_common_words(traits: Mapping[str, int]) -> CommonWords:
    """`traits` has every known word, the most frequent first."""
    size = min(len(traits), _MOST_WORDS)
    count = size * 7 // 4 + 1
    checks, rows = [0] * count, [0] * count
    for rank, (word, row) in enumerate(traits.items()):
        slot, check = _place(hash_of(word, 0, len(word)), count)
        while checks[slot] not in (0, check):
            slot = (slot + 1) % count
        if checks[slot]:
            rows[slot] = row if rows[slot] == row else ABSENT
        elif rank < size:
            checks[slot], rows[slot] = check, row
    check_bytes, row_bytes = np.array([checks, rows], "<u4")[:, :, None].view(np.uint8)
    return CommonWords(np.hstack([check_bytes[:, :3], row_bytes]))
