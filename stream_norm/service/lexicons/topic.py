"""Reads and writes the lexicon topic."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any, Final

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType
from aiokafka.errors import KafkaError, OffsetOutOfRangeError, UnknownTopicOrPartitionError

from stream_norm.kafka_settings import KafkaSettings
from stream_norm.service.errors import BrokerError, BrokerUnreachableError, MissingTopicError
from stream_norm.service.hooks.error_codes import may_pass
from stream_norm.service.hooks.producer import Producer
from stream_norm.service.hooks.topic_ids import describe_topic
from stream_norm.service.kafka.cluster import connection_options, ensure_topics
from stream_norm.service.kafka.reader import read_at, stop_client
from stream_norm.service.lexicons.messages import CONTROL_PARTITION, MORE, Write
from stream_norm.service.lexicons.state import FleetState

# One for control and the rest for chunks, which a reader of overrides thus never fetches.
_PARTITIONS: Final = 4
_COMPACT: Final = {"cleanup.policy": "compact"}
# Kafka compacts only closed segments, which by default take a gigabyte or a week. Confluent Cloud
# allows none under 50 MiB. A cluster that refuses either setting gets the policy alone.
_SMALL_SEGMENTS: Final = {"segment.bytes": str(50 * 2**20), "segment.ms": str(4 * 60 * 60 * 1000)}
_PATIENCE_SECONDS: Final = 60
_NEXT_PART_SECONDS: Final = 20
_RETRY_SECONDS: Final = 0.1

logger = logging.getLogger(__name__)


class LexiconTopic:
    """`state` is as new as the last `catch_up` or `poll`."""

    def __init__(self, settings: KafkaSettings) -> None:
        self.settings = settings
        self.name = settings.lexicon_topic
        self.state = FleetState()
        self.id: str | None = None
        self.position = 0
        # The time of the latest change, if it comes in parts and more are due.
        self._unfinished_since = 0.0
        self._control = TopicPartition(self.name, CONTROL_PARTITION)
        self._consumer = AIOKafkaConsumer(
            **connection_options(settings), auto_offset_reset="none", fetch_max_wait_ms=250
        )
        self._producer: Producer | None = None

    async def open(self) -> None:
        async with self._patiently("read"):
            await self._consumer.start()
            self.id = await self._first_id()
            self._consumer.assign([self._control])
            await self._consumer.seek_to_beginning(self._control)
        await self.catch_up()

    async def _first_id(self) -> str | None:
        """Not every broker knows of a topic that has just been created."""
        while True:
            with suppress(UnknownTopicOrPartitionError):
                return (await describe_topic(self._consumer, self.name)).id
            await asyncio.sleep(_RETRY_SECONDS)

    async def close(self) -> None:
        await stop_client(self._consumer)
        if self._producer is not None:
            await self._producer.discard()

    def continues(self, earlier: "LexiconTopic") -> bool:
        """False if the topic has been deleted and made anew since `earlier` read it."""
        return self.id == earlier.id and (self.id is not None or self.position >= earlier.position)

    async def catch_up(self) -> None:
        async with self._patiently("read"):
            end = (await self._consumer.end_offsets([self._control]))[self._control]
            while await self._consumer.position(self._control) < end:
                await self.poll()

    async def poll(self) -> bool:
        """Wait up to a second for messages, and say whether they may change what workers serve."""
        changed = await self._poll_once()
        while abs(time.time() - self._unfinished_since) < _NEXT_PART_SECONDS:
            await self._poll_once()
        return changed

    async def _poll_once(self) -> bool:
        async with self._patiently("read"):
            records = (await self._consumer.getmany(timeout_ms=1000)).get(self._control, [])
            if (await describe_topic(self._consumer, self.name)).id != self.id:
                raise MissingTopicError(f"{self.name} has been deleted")
        return sum(map(self._apply, records)) > 0

    def _apply(self, record: ConsumerRecord) -> bool:
        self.position = record.offset + 1
        changes = self.state.apply(record.key, record.value)
        if changes:
            self._unfinished_since = record.timestamp / 1000 if MORE in dict(record.headers) else 0
        return changes

    async def read_at(self, places: list[tuple[int, int]]) -> dict[bytes, bytes]:
        """The values by key at these partitions and offsets, but for those that are gone."""
        async with self._patiently("read"):
            records = await read_at(self.settings, self.name, places)
        return {record.key: record.value for record in records if record.value is not None}

    async def write_together(self, writes: Sequence[Write]) -> None:
        """One change to the control partition, which readers take in whole."""
        async with self._patiently("write to"):
            producer = await self._started_producer()
            for batch in list(_batches(producer, writes, is_last=True)):
                await (await producer.send_batch(batch, self.name, partition=CONTROL_PARTITION))

    async def write(self, writes: Iterable[Write]) -> list[tuple[int, int]]:
        """Return each message's partition and offset, once the broker holds them all."""
        async with self._patiently("write to"):
            producer = await self._started_producer()
            pending = [
                await producer.send(self.name, value, key.encode(), partition)
                for key, value, partition in writes
            ]
            return [(sent.partition, sent.offset) for sent in await asyncio.gather(*pending)]

    async def chunk_partitions(self) -> list[int]:
        async with self._patiently("write to"):
            partitions = await (await self._started_producer()).partitions_for(self.name)
        return sorted(partitions - {CONTROL_PARTITION}) or [CONTROL_PARTITION]

    async def warn_unless_compacted(self) -> None:
        admin = AIOKafkaAdminClient(**connection_options(self.settings))
        resource = ConfigResource(ConfigResourceType.TOPIC, self.name, {"cleanup.policy": None})
        try:
            await admin.start()
            [response] = await admin.describe_configs([resource])
        except KafkaError:
            # The embedded broker describes no topics, and a cluster may forbid it.
            return
        finally:
            await admin.close()
        for name, policy, *_ in response.resources[0][-1]:
            if name == "cleanup.policy" and policy != "compact":
                logger.warning(
                    "%s has cleanup.policy=%s, so its lexicons will expire; set it to compact",
                    self.name,
                    policy,
                )

    async def _started_producer(self) -> Producer:
        """Started on first use, so that a reader needs no right to write."""
        if self._producer is None:
            options = connection_options(self.settings)
            producer = Producer(self.settings.max_message_bytes, **options, acks="all")
            try:
                await producer.start()
            except BaseException:
                # A producer whose start has failed cannot be started again.
                await producer.discard()
                raise
            self._producer = producer
        return self._producer

    @asynccontextmanager
    async def _patiently(self, action: str) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                yield
        except TimeoutError as error:
            cause = f"no answer in {_PATIENCE_SECONDS} s"
            raise BrokerUnreachableError(f"cannot {action} {self.name}: {cause}") from error
        except (UnknownTopicOrPartitionError, OffsetOutOfRangeError) as error:
            raise MissingTopicError(f"{self.name} has been deleted") from error
        except (KafkaError, OSError) as error:
            kind = BrokerUnreachableError if may_pass(error) else BrokerError
            raise kind(f"cannot {action} {self.name}: {error}") from error


@asynccontextmanager
async def open_topic(settings: KafkaSettings, *, create: bool) -> AsyncIterator[LexiconTopic]:
    """Give the topic, read to its end, or raise `MissingTopicError`."""
    configs = _COMPACT | _SMALL_SEGMENTS, _COMPACT
    await ensure_topics(
        settings, [settings.lexicon_topic], create=create, partitions=_PARTITIONS, configs=configs
    )
    topic = LexiconTopic(settings)
    try:
        await topic.open()
        yield topic
    finally:
        await topic.close()


def _batches(producer: Producer, writes: Sequence[Write], *, is_last: bool) -> Iterator[Any]:
    """Kafka writes a batch whole. In case it takes several, each message but the last says so."""
    if not writes:
        return
    messages = [(write.key.encode(), write.value, [(MORE, b"")]) for write in writes]
    if is_last:
        messages[-1][2].clear()
    if batch := producer.batch_of(messages):
        yield batch
    elif len(writes) == 1:
        raise BrokerError(f"the value of {writes[0].key[:100]!r} is over max_message_bytes")
    else:
        half = len(writes) // 2
        yield from _batches(producer, writes[:half], is_last=False)
        yield from _batches(producer, writes[half:], is_last=is_last)
