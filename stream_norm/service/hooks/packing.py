"""Compresses a batch that is too large as it stands. Kafka's limits are on the compressed size."""

import gzip
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, Self

from aiokafka.record.default_records import DefaultRecordBase
from aiokafka.record.util import calc_crc32c
from backports import zstd

HEADER_BYTES: int = DefaultRecordBase.HEADER_STRUCT.size
# Every client reads gzip. zstd packs tighter.
_CODECS: dict[int, Callable[[bytes], bytes]] = {
    DefaultRecordBase.CODEC_GZIP: partial(gzip.compress, compresslevel=6),
    DefaultRecordBase.CODEC_ZSTD: partial(zstd.compress, level=9),
}


class BatchHeader(NamedTuple):
    base_offset: int
    length: int
    leader_epoch: int
    magic: int
    checksum: int
    attributes: int
    last_offset_delta: int
    first_timestamp: int
    max_timestamp: int
    producer_id: int
    producer_epoch: int
    base_sequence: int
    records: int

    @classmethod
    def of(cls, batch: bytes | memoryview) -> Self:
        return cls(*DefaultRecordBase.HEADER_STRUCT.unpack_from(batch))

    def for_body(self, body: bytes, codec: int) -> Self:
        return self._replace(
            length=HEADER_BYTES - DefaultRecordBase.AFTER_LEN_OFFSET + len(body),
            attributes=self.attributes & ~DefaultRecordBase.CODEC_MASK | codec,
        )

    def pack(self) -> bytes:
        return bytes(DefaultRecordBase.HEADER_STRUCT.pack(*self))


class _PackedBatch:
    """Stands in for a closed `BatchBuilder`, which compresses only once it is being sent."""

    def __init__(self, header: BatchHeader, body: bytes) -> None:
        self._header, self._body = header, body

    def append(self, **_: object) -> None:
        """There is no room."""

    def close(self) -> None:
        """It is closed from the start."""

    def closed(self) -> bool:
        return True

    def size(self) -> int:
        return HEADER_BYTES + len(self._body)

    def record_count(self) -> int:
        return self._header.records

    def _set_producer_state(self, producer_id: int, epoch: int, sequence: int) -> None:
        self._header = self._header._replace(
            producer_id=producer_id, producer_epoch=epoch, base_sequence=sequence
        )

    def _build(self) -> bytes:
        checked = self._header.pack()[DefaultRecordBase.ATTRIBUTES_OFFSET :] + self._body
        return self._header._replace(checksum=calc_crc32c(checked)).pack() + self._body


def fitted(batch: Any, most_bytes: int) -> Any:
    """The batch, compressed if it is over `most_bytes`; None if that does not help."""
    if batch.size() <= most_bytes:
        return batch
    raw = batch._build()
    found = compressed(raw[HEADER_BYTES:], most_bytes - HEADER_BYTES)
    return found and _PackedBatch(BatchHeader.of(raw).for_body(*found), found[0])


def compressed(content: bytes, most_bytes: int) -> tuple[bytes, int] | None:
    """The content as the first codec that makes it fit leaves it, and that codec."""
    for codec, compress in _CODECS.items():
        if len(body := compress(content)) <= most_bytes:
            return body, codec
    return None
