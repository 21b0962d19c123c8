"""A producer that keeps every request within a size, and can be dropped at any moment."""

import asyncio
from collections import Counter
from collections.abc import Iterable, Sequence, Set
from contextlib import suppress
from typing import Any, NoReturn

from aiokafka import AIOKafkaProducer, TopicPartition
from aiokafka.errors import MessageSizeTooLargeError
from aiokafka.producer.message_accumulator import BatchBuilder
from aiokafka.record.default_records import DefaultRecordBatchBuilder

from stream_norm.service.hooks.packing import fitted

_CLOSE_SECONDS = 2
_LARGEST_BATCH = 2**31 - 1

Headers = Sequence[tuple[str, bytes | None]]


class Producer(AIOKafkaProducer):  # type: ignore[misc]
    """The batches of one request have at most `most_bytes` together."""

    def __init__(self, most_bytes: int, **options: Any) -> None:
        super().__init__(**options, max_batch_size=most_bytes, max_request_size=most_bytes)
        self.most_bytes = most_bytes
        self._drain_everything = self._message_accumulator.drain_by_nodes
        self._message_accumulator.drain_by_nodes = self._drain

    def _drain(self, ignore_nodes: Set[int], muted_partitions: Set[TopicPartition]) -> Any:
        taken: Counter[int] = Counter()
        waiting = set(muted_partitions)
        for partition, batches in self._message_accumulator._batches.items():
            if partition not in waiting:
                leader = self._metadata.leader_for_partition(partition)
                size = batches[0]._builder.size()
                if taken[leader] and taken[leader] + size > self.most_bytes:
                    waiting.add(partition)
                else:
                    taken[leader] += size
        return self._drain_everything(ignore_nodes, waiting)

    def batch_of(
        self,
        messages: Iterable[tuple[bytes | None, bytes | None, Headers]],
        timestamp_ms: int | None = None,
    ) -> Any:
        """One batch of these keys, values and headers; None if no compression makes it fit."""
        batch = BatchBuilder(_LARGEST_BATCH, 0)
        for key, value, headers in messages:
            batch.append(timestamp=timestamp_ms, key=key, value=value, headers=headers)
        return fitted(batch, self.most_bytes)

    async def send(
        self,
        topic: str,
        value: bytes | None = None,
        key: bytes | None = None,
        partition: int | None = None,
        timestamp_ms: int | None = None,
        headers: Headers | None = None,
    ) -> Any:
        """A message that is too large as it stands goes compressed."""
        headers = list(headers or [])
        size = DefaultRecordBatchBuilder.estimate_size_in_bytes(key, value, headers)
        if size <= self.most_bytes:
            return await super().send(topic, value, key, partition, timestamp_ms, headers)
        if (batch := self.batch_of([(key, value, headers)], timestamp_ms)) is None:
            raise MessageSizeTooLargeError(f"{size:,} bytes is over max_message_bytes")
        await self.partitions_for(topic)
        partition = self._partition(topic, partition, key, value, key, value)
        return await self.send_batch(batch, topic, partition=partition)

    def reuse_sequence_numbers(self, target: TopicPartition, count: int) -> None:
        """Take back a failed batch's numbers, or the broker would find the next out of order."""
        self._txn_manager.increment_sequence_number(target, -count)

    async def discard(self) -> None:
        """Send nothing more. `stop` would flush, and wait for ever for a broker that has gone."""
        self._closed = True
        self.client._get_conn = _cancel
        if self._sender.sender_task is not None:
            self._sender.sender_task.cancel()
        with suppress(TimeoutError):
            await asyncio.wait_for(self.client.close(), _CLOSE_SECONDS)
        # What still waits for metadata, or comes to, ends too.
        self.client.force_metadata_update()
        self.client._md_update_fut.cancel()


async def _cancel(*_: object, **__: object) -> NoReturn:
    raise asyncio.CancelledError
