"""A hashed multimap from string keys to words, which loads without being parsed."""

from collections.abc import Callable, Iterable
from typing import Final, final
from zlib import crc32

import numpy as np
from librt.strings import read_u32_le
from librt.vecs import vec
from mypy_extensions import i64
from numpy.typing import NDArray

# An entry holds a word's number, and above it the top bits of its key's hash.
_NUMBER_BITS: Final = 20
_NUMBER_MASK: Final = (1 << _NUMBER_BITS) - 1
# Short keys are shared by hundreds of words; only the most frequent are likely to be meant.
_WORDS_PER_KEY: Final = 12


@final
class Index:
    """Keys are not stored, so about one lookup in 2,000 also returns a stray word."""

    def __init__(
        self, words: list[str], sizes: NDArray[np.uint8], entries: NDArray[np.uint32]
    ) -> None:
        self.words = words
        self.sizes = sizes
        self.entries = entries
        self._bucket_mask: i64 = len(sizes) - 1
        self._starts: bytes = np.concatenate(([0], np.cumsum(sizes))).astype("<u4").tobytes()
        # `find_all` reads one entry ahead.
        self._entries: bytes = entries.astype("<u4").tobytes() + bytes(4)

    def find(self, key: str) -> list[str]:
        return self.find_all([key])

    def find_all(self, keys: list[str]) -> list[str]:
        """Each step is done for all keys before the next, so their waits for memory overlap."""
        hashes = vec[i64]([crc32(key.encode()) for key in keys])
        firsts = vec[i64]([self._start(hashed & self._bucket_mask) for hashed in hashes])
        heads = vec[i64]([self._entry(first) for first in firsts])
        found: list[str] = []
        for number in range(i64(len(hashes))):
            hashed, entry = hashes[number], heads[number]
            for position in range(firsts[number], self._start((hashed & self._bucket_mask) + 1)):
                if (entry ^ hashed) >> _NUMBER_BITS == 0:
                    found.append(self.words[entry & _NUMBER_MASK])
                entry = self._entry(position + 1)
        return found

    def _start(self, bucket: i64) -> i64:
        return i64(read_u32_le(self._starts, 4 * bucket))

    def _entry(self, position: i64) -> i64:
        return i64(read_u32_le(self._entries, 4 * position))


def build_index(words: list[str], keys_of: Callable[[str], Iterable[str]]) -> Index:
    """Index `words`, which come most frequent first."""
    pairs = np.fromiter(
        (
            crc32(key.encode()) << _NUMBER_BITS | number
            for number, word in enumerate(words[:_NUMBER_MASK])
            for key in set(keys_of(word))
        ),
        dtype=np.int64,
    )
    pairs.sort()
    hashes = pairs >> _NUMBER_BITS
    pairs = pairs[np.arange(len(pairs)) - np.searchsorted(hashes, hashes) < _WORDS_PER_KEY]
    hashes = pairs >> _NUMBER_BITS
    bucket_count = 1 << max(len(pairs) // 2, 1).bit_length()
    buckets = hashes & (bucket_count - 1)
    entries = (hashes & ~_NUMBER_MASK | pairs & _NUMBER_MASK)[np.argsort(buckets, kind="stable")]
    sizes = np.bincount(buckets, minlength=bucket_count)
    return Index(words, sizes.astype(np.uint8), entries.astype(np.uint32))
