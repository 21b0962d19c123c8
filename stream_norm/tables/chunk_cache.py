"""A cache of chunks that is read in place, with no string made of the chunk."""

from typing import Final, Generic, final

from librt.strings import StringWriter
from librt.threading import Lock
from librt.vecs import vec
from mypy_extensions import i64

from stream_norm.tables.bounded import LONGEST_CACHED, Value
from stream_norm.tables.hashing import HASH_BITS, hash_of

CACHED_CHUNKS: Final = 100_000
_SLOT_BITS: Final = 18
# A chunk that finds this many slots taken is not cached, so no input can make lookups slow.
_PROBES: Final = 8
# A slot holds, from the top: hash bits and the chunk's length, where its text is, its number.
_NUMBER_BITS: Final = 17
_PLACE_BITS: Final = 23
_LENGTH_BITS: Final = 7


@final
class ChunkCache(Generic[Value]):
    """A `dict` takes several times the memory, and waiting for it is most of a lookup's cost."""

    def __init__(self) -> None:
        self._slots = vec[i64]([0] * (1 << _SLOT_BITS))
        self._texts = StringWriter()
        self._values: list[Value] = []
        self._lock = Lock()

    def is_full(self) -> bool:
        return len(self._values) >= CACHED_CHUNKS

    def get(self, text: str, start: i64, end: i64) -> Value | None:
        if end - start > LONGEST_CACHED:
            return None
        slot, mark = _hashed(text, start, end)
        for probe in range(i64(_PROBES)):
            entry = self._slots[slot ^ probe]
            if entry == 0:
                break
            if entry >> (_PLACE_BITS + _NUMBER_BITS) == mark:
                place = entry >> _NUMBER_BITS & ((1 << _PLACE_BITS) - 1)
                if self._holds(place, text, start, end):
                    return self._values[entry & ((1 << _NUMBER_BITS) - 1)]
        return None

    def add(self, chunk: str, value: Value) -> None:
        if len(chunk) > LONGEST_CACHED:
            return
        slot, mark = _hashed(chunk, 0, len(chunk))
        with self._lock:
            for probe in range(i64(_PROBES)):
                if self._slots[slot ^ probe] == 0:
                    place: i64 = len(self._texts)
                    number: i64 = len(self._values)
                    self._texts.write(chunk)
                    self._values.append(value)
                    entry = (mark << _PLACE_BITS | place) << _NUMBER_BITS | number
                    # Last, because other threads read without the lock.
                    self._slots[slot ^ probe] = entry
                    break

    def _holds(self, place: i64, text: str, start: i64, end: i64) -> bool:
        texts = self._texts
        while start < end and texts[place] == ord(text[start]):
            place += 1
            start += 1
        return start == end


def _hashed(text: str, start: i64, end: i64) -> tuple[i64, i64]:
    """A chunk's first slot, and the mark that tells it from most others there."""
    hashed = hash_of(text, start, end)
    mark = (hashed >> 24 & 0xFFFF) << _LENGTH_BITS | (end - start)
    return hashed >> (HASH_BITS - _SLOT_BITS), mark
