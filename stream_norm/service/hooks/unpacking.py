"""Reads any batch that a broker accepts, in bounded memory.

aiokafka inflates a whole fetch at once, and can never get past a header name that is not UTF-8 or
a control batch that compaction has emptied.
"""

import gzip
from collections.abc import Callable, Iterator
from contextlib import suppress
from contextvars import ContextVar
from io import BytesIO
from typing import Any, ClassVar, NamedTuple

import lz4.frame
from aiokafka.codec import snappy_decode
from aiokafka.consumer.fetcher import Fetcher, FetchResult
from aiokafka.record.control_record import ABORT_MARKER, ControlRecord
from aiokafka.record.default_records import DefaultRecordBase, DefaultRecordBatch
from aiokafka.record.memory_records import _MemoryRecordsPy
from backports import zstd

from stream_norm.service.hooks.packing import HEADER_BYTES, BatchHeader

_MOST_FETCHED_BYTES = 16_000_000
# A batch that inflates to more is read record by record, which is slower.
_SMALL_BATCH_BYTES = 4_000_000
_KEPT_BYTES = 4000
_INFLATERS: dict[int, Callable[[BytesIO], Any]] = {
    DefaultRecordBase.CODEC_NONE: lambda packed: packed,
    DefaultRecordBase.CODEC_GZIP: gzip.open,
    # Snappy inflates about twentyfold at most.
    DefaultRecordBase.CODEC_SNAPPY: lambda packed: BytesIO(snappy_decode(packed.read())),
    DefaultRecordBase.CODEC_LZ4: lz4.frame.open,
    DefaultRecordBase.CODEC_ZSTD: zstd.open,
}

_room: ContextVar[int] = ContextVar("room")
_stock_fetched_records = Fetcher.fetched_records


class CutValue(bytes):
    """The start of the value of a record that is too large to hold. Its headers are dropped."""

    record_bytes: int


class _Record(NamedTuple):
    offset: int
    timestamp: int
    timestamp_type: int
    key: bytes | None
    value: bytes | None
    headers: list[tuple[str, bytes | None]]
    checksum: None = None


class _Batch:
    def __init__(self, raw: memoryview, stock: Any) -> None:
        self._raw = raw
        self.producer_id, self.is_transactional = stock.producer_id, stock.is_transactional
        self.base_offset, self.next_offset = stock.base_offset, stock.next_offset
        self.is_control_batch, self.validate_crc = False, stock.validate_crc
        self._stock = stock

    def __iter__(self) -> Iterator[Any]:
        """It may start over, since the fetcher passes over the offsets that it has seen."""
        fast = self._inflated() if self._stock.compression_type else self._stock
        if fast is not None:
            with suppress(UnicodeDecodeError):
                yield from fast
                return
        header, stream = BatchHeader.of(self._raw), self._open()
        for _ in range(header.records):
            yield _read_record(stream, header, self._stock.timestamp_type)

    def _open(self) -> Any:
        return _INFLATERS[self._stock.compression_type](BytesIO(self._raw[HEADER_BYTES:]))

    def _inflated(self) -> Any:
        body = self._open().read(_SMALL_BATCH_BYTES)
        if len(body) == _SMALL_BATCH_BYTES:
            return None
        header = BatchHeader.of(self._raw).for_body(body, DefaultRecordBase.CODEC_NONE)
        return DefaultRecordBatch(header.pack() + body)


class Batches(_MemoryRecordsPy):  # type: ignore[misc]
    largest_record: ClassVar[int] = 32 * 2**20

    def next_batch(self) -> Any:
        raw = self._next_slice
        stock = super().next_batch()
        if isinstance(stock, DefaultRecordBatch) and not stock.is_control_batch:
            return _Batch(raw, stock)
        return stock


def _read_record(stream: Any, batch: BatchHeader, timestamp_type: int) -> _Record:
    size = _read_number(stream)
    fields = BytesIO(stream.read(size if size <= Batches.largest_record else 2 * _KEPT_BYTES))
    fields.read(1)
    timestamp = batch.first_timestamp + _read_number(fields)
    offset = batch.base_offset + _read_number(fields)
    stamp = batch.max_timestamp if timestamp_type else timestamp, timestamp_type
    key, value = _read_bytes(fields), _read_bytes(fields)
    if size > Batches.largest_record:
        for left in range(size - 2 * _KEPT_BYTES, 0, -_SMALL_BATCH_BYTES):
            stream.read(min(left, _SMALL_BATCH_BYTES))
        cut = CutValue((value or b"")[:_KEPT_BYTES])
        cut.record_bytes = size
        return _Record(offset, *stamp, key, cut, [])
    headers = [
        ((_read_bytes(fields) or b"").decode(errors="replace"), _read_bytes(fields))
        for _ in range(_read_number(fields))
    ]
    return _Record(offset, *stamp, key, value, headers)


def _read_bytes(stream: BytesIO) -> bytes | None:
    size = _read_number(stream)
    return None if size < 0 else stream.read(size)


def _read_number(stream: Any) -> int:
    """A zigzag varint."""
    number = shift = 0
    while True:
        byte = int.from_bytes(stream.read(1))
        number |= (byte & 0x7F) << shift
        shift += 7
        if byte < 0x80:
            return (number >> 1) ^ -(number & 1)


def is_abort_marker(_: Any, batch: Any) -> bool:
    return any(ControlRecord.parse(record.key) == ABORT_MARKER for record in batch)


async def fetch_within_room(fetcher: Any, *arguments: Any, **options: Any) -> Any:
    """Give the partitions of one `getmany` a number of bytes to share."""
    _room.set(_MOST_FETCHED_BYTES)
    return await _stock_fetched_records(fetcher, *arguments, **options)


def take_within_room(result: FetchResult, max_records: int | None = None) -> list[Any]:
    room = _room.get()
    if room <= 0 or not result.check_assignment(result._topic_partition):
        return []
    records = []
    ended = False
    for record in result._partition_records:
        records.append(record)
        room -= record.serialized_key_size + record.serialized_value_size
        for name, value in record.headers:
            room -= len(name) + len(value or b"")
        if room <= 0 or len(records) == max_records:
            break
    else:
        ended = True
    result._update_position()
    if ended:
        result._partition_records = None
    _room.set(room)
    return records
