"""Writes messages in order, a whole batch at a time, and waits for the acknowledgements."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass

from aiokafka import TopicPartition, errors
from aiokafka.partitioner import murmur2
from aiokafka.producer.message_accumulator import BatchBuilder

from stream_norm.service.hooks.error_codes import InvalidRecordError, UnsupportedCompressionError
from stream_norm.service.hooks.packing import fitted
from stream_norm.service.hooks.producer import Producer
from stream_norm.service.kafka.messages import Message

# The broker has written nothing, and would answer the same again: some message is at fault.
_REFUSALS = (
    InvalidRecordError,
    UnsupportedCompressionError,
    errors.InvalidTimestampError,
    errors.MessageSizeTooLargeError,
    errors.RecordListTooLargeError,
    errors.UnsupportedForMessageFormatError,
)


@dataclass(slots=True)
class _Backlog:
    """What one partition has yet to get. A refused batch is halved until the culprit is alone."""

    target: TopicPartition
    messages: list[Message]
    batch_length: int

    def fill(self, batch: BatchBuilder) -> None:
        append = batch.append
        for _, timestamp, key, value, headers in self.messages[: self.batch_length]:
            if append(timestamp=timestamp, key=key, value=value, headers=headers) is None:
                break

    def accept(self, count: int) -> None:
        del self.messages[:count]
        self.batch_length = 2 * count

    def refuse(self, count: int, cause: str) -> list[tuple[Message, str]]:
        self.batch_length = max(1, count // 2)
        return [(self.messages.pop(0), cause)] if count == 1 else []


class Sender:
    def __init__(self, producer: Producer) -> None:
        self._producer = producer

    async def send(self, topic: str, messages: list[Message]) -> list[tuple[Message, str]]:
        """Return the messages that the topic cannot take, with the cause. The rest are written."""
        refused = []
        backlogs = await self._by_partition(topic, messages) if messages else []
        while backlogs:
            refused += await self._send_one_batch_each(backlogs)
            backlogs = [backlog for backlog in backlogs if backlog.messages]
        return refused

    async def _by_partition(self, topic: str, messages: list[Message]) -> list[_Backlog]:
        """Keep the partition number if both topics have as many; else hash as Java clients do."""
        count = len(await self._producer.partitions_for(topic))
        first = messages[0][0]
        same_count = first and count == len(await self._producer.partitions_for(first.topic))
        groups = defaultdict(list)
        for message in messages:
            record = message[0]
            key = record.key if record else message[2]
            if same_count or key is None:
                groups[record.partition % count].append(message)
            else:
                groups[(murmur2(key) & 0x7FFFFFFF) % count].append(message)
        return [
            _Backlog(TopicPartition(topic, partition), group, len(group))
            for partition, group in groups.items()
        ]

    async def _send_one_batch_each(self, backlogs: list[_Backlog]) -> list[tuple[Message, str]]:
        refused = []
        in_flight = []
        acknowledgements = []
        for backlog in backlogs:
            plain = self._producer.create_batch()
            backlog.fill(plain)
            count = plain.record_count()
            if (batch := fitted(plain, self._producer.most_bytes)) is None:
                cause = f"{plain.size()} bytes is over max_message_bytes, even compressed"
                refused += backlog.refuse(count, cause)
                continue
            topic, index = backlog.target
            acknowledgements.append(await self._producer.send_batch(batch, topic, partition=index))
            in_flight.append((backlog, count))
        outcomes = await asyncio.gather(*acknowledgements, return_exceptions=True)
        for (backlog, count), outcome in zip(in_flight, outcomes, strict=True):
            if isinstance(outcome, errors.LeaderNotAvailableError):
                # aiokafka has tired of an outage. Sent again as it was, no batch is written twice.
                self._producer.reuse_sequence_numbers(backlog.target, count)
            elif isinstance(outcome, _REFUSALS):
                self._producer.reuse_sequence_numbers(backlog.target, count)
                refused += backlog.refuse(count, outcome.message)
            elif isinstance(outcome, BaseException):
                raise outcome
            else:
                backlog.accept(count)
        return refused
