"""Mends aiokafka through its private parts. Its version is pinned for this module."""

from typing import Any

import aiokafka.consumer.fetcher
import aiokafka.errors
from aiokafka import AIOKafkaProducer, TopicPartition
from aiokafka.record.default_records import DefaultRecordBatch, _DefaultRecordBatchPy
from aiokafka.record.memory_records import _MemoryRecordsPy


class InvalidRecordError(aiokafka.errors.BrokerResponseError):  # type: ignore[misc]
    """For example no key, on a compacted topic. aiokafka would report it as an unknown error."""

    errno = 87
    message = "INVALID_RECORD"


class _LenientBytes(bytes):
    def __getitem__(self, index: Any) -> Any:
        part = super().__getitem__(index)
        return _LenientBytes(part) if isinstance(part, bytes) else part

    def decode(self, encoding: str = "utf-8", errors: str = "replace") -> str:
        return super().decode(encoding, errors)


class _LenientBatch(_DefaultRecordBatchPy):  # type: ignore[misc]
    def _maybe_uncompress(self) -> None:
        super()._maybe_uncompress()
        self._buffer: bytes = _LenientBytes(self._buffer)


class _LenientRecords(_MemoryRecordsPy):  # type: ignore[misc]
    """Kafka takes a header name that is not UTF-8, and aiokafka could never read past it."""

    def next_batch(self) -> Any:
        raw = self._next_slice
        trial = super().next_batch()
        if not isinstance(trial, DefaultRecordBatch):
            return trial
        try:
            list(trial)
        except UnicodeDecodeError:
            return _LenientBatch(raw)
        return DefaultRecordBatch(raw)


def patch_aiokafka() -> None:
    aiokafka.errors.kafka_errors[InvalidRecordError.errno] = InvalidRecordError
    aiokafka.consumer.fetcher.MemoryRecords = _LenientRecords


def reuse_sequence_numbers(producer: AIOKafkaProducer, target: TopicPartition, count: int) -> None:
    """Take back a refused batch's numbers, or the broker would refuse the next as out of order."""
    producer._txn_manager.increment_sequence_number(target, -count)
