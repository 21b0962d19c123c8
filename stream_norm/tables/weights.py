"""Small signed weights by hash, each one read from memory away."""

from typing import Final, final

import numpy as np
from librt.strings import read_u32_le
from mypy_extensions import i64
from numpy.typing import NDArray

# A bucket is two slots. A slot holds 9 bits of its key, and a weight plus 64; it is 0 if empty.
_CHECK_BITS: Final = 9
_CHECK_MASK: Final = (1 << _CHECK_BITS) - 1
_WEIGHT_BITS: Final = 7
_WEIGHT_MASK: Final = (1 << _WEIGHT_BITS) - 1
_ZERO: Final = 64


@final
class Weights:
    """Keys are not stored, so about one absent key in 400 gets another's weight."""

    def __init__(self, slots: NDArray[np.uint16]) -> None:
        self.slots = slots
        self._bytes: bytes = slots.astype("<u2").tobytes()
        self._bucket_mask: i64 = len(slots) // 2 - 1

    def get(self, key: i64) -> i64:
        bucket = i64(read_u32_le(self._bytes, 4 * (key >> _CHECK_BITS & self._bucket_mask)))
        while bucket:
            if bucket >> _WEIGHT_BITS & _CHECK_MASK == key & _CHECK_MASK:
                return (bucket & _WEIGHT_MASK) - _ZERO
            bucket >>= 16
        return 0


def make_weights(keys: NDArray[np.int64], weights: NDArray[np.int64]) -> Weights:
    """The keys come in order of importance: a bucket keeps the first two that fall into it."""
    count = 1 << len(keys).bit_length()
    buckets = keys >> _CHECK_BITS & count - 1
    order = np.argsort(buckets, kind="stable")
    places = np.arange(len(keys)) - np.searchsorted(buckets[order], buckets[order])
    kept = order[places < 2]
    slots = np.zeros(2 * count, np.uint16)
    values = (keys & _CHECK_MASK) << _WEIGHT_BITS | weights.clip(1 - _ZERO, _ZERO - 1) + _ZERO
    slots[2 * buckets[kept] + places[places < 2]] = values[kept]
    return Weights(slots)
