"""Reads and writes the lexicon topic."""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from typing import Final

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, TopicPartition
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType
from aiokafka.errors import KafkaError, OffsetOutOfRangeError

from stream_norm.kafka_settings import KafkaSettings
from stream_norm.service.errors import BrokerError
from stream_norm.service.kafka.cluster import connection_options, ensure_topics
from stream_norm.service.lexicons.messages import CONTROL_PARTITION, Write
from stream_norm.service.lexicons.state import FleetState

# One for control and the rest for chunks, which a reader of overrides thus never fetches.
_PARTITIONS: Final = 4
# Kafka compacts only closed segments, which by default take a gigabyte or a week.
_CONFIG: Final = {
    "cleanup.policy": "compact",
    "segment.bytes": str(16 * 2**20),
    "segment.ms": str(60 * 60 * 1000),
    "min.cleanable.dirty.ratio": "0.1",
}
_PATIENCE_SECONDS: Final = 60
_CLOSE_SECONDS: Final = 1

logger = logging.getLogger(__name__)


class LexiconTopic:
    """`state` is as new as the last `catch_up` or `poll`."""

    def __init__(self, settings: KafkaSettings) -> None:
        self.settings = settings
        self.name = settings.lexicon_topic
        self.state = FleetState()
        self._control = TopicPartition(self.name, CONTROL_PARTITION)
        self._consumer = self._new_consumer(fetch_max_wait_ms=250)
        self._producer: AIOKafkaProducer | None = None

    async def open(self) -> None:
        async with self._patiently("read"):
            await self._consumer.start()
            self._consumer.assign([self._control])
            await self._consumer.seek_to_beginning(self._control)
        await self.catch_up()

    async def close(self) -> None:
        for client in filter(None, (self._consumer, self._producer)):
            await _stop(client)

    async def catch_up(self) -> None:
        async with self._patiently("read"):
            end = (await self._consumer.end_offsets([self._control]))[self._control]
            while await self._consumer.position(self._control) < end:
                await self.poll()

    async def poll(self) -> bool:
        """Wait up to a second for messages, and say whether they may change what workers serve."""
        async with self._patiently("read"):
            records = (await self._consumer.getmany(timeout_ms=1000)).get(self._control, [])
        return sum(self.state.apply(record.key, record.value) for record in records) > 0

    async def read_at(self, places: list[tuple[int, int]]) -> dict[bytes, bytes]:
        """The values by key at these partitions and offsets, but for those that are gone."""
        found: dict[bytes, bytes] = {}
        consumer = self._new_consumer(fetch_max_wait_ms=10)
        try:
            async with self._patiently("read"):
                await consumer.start()
                for number in {partition for partition, _ in places}:
                    offsets = {offset for partition, offset in places if partition == number}
                    partition = TopicPartition(self.name, number)
                    with suppress(OffsetOutOfRangeError):
                        found |= await _read_partition(consumer, partition, offsets)
        finally:
            await _stop(consumer)
        return found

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

    def _new_consumer(self, fetch_max_wait_ms: int) -> AIOKafkaConsumer:
        return AIOKafkaConsumer(
            **connection_options(self.settings),
            enable_auto_commit=False,
            auto_offset_reset="none",
            fetch_max_wait_ms=fetch_max_wait_ms,
        )

    async def _started_producer(self) -> AIOKafkaProducer:
        """Started on first use, so that a reader needs no right to write."""
        if self._producer is None:
            producer = AIOKafkaProducer(
                **connection_options(self.settings),
                acks="all",
                max_request_size=2 * self.settings.max_message_bytes,
            )
            try:
                await producer.start()
            except BaseException:
                # A producer whose start has failed cannot be started again.
                await _stop(producer)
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
            raise BrokerError(f"cannot {action} {self.name}: {cause}") from error
        except (KafkaError, OSError) as error:
            raise BrokerError(f"cannot {action} {self.name}: {error}") from error


@asynccontextmanager
async def open_topic(settings: KafkaSettings, *, create: bool) -> AsyncIterator[LexiconTopic]:
    """Give the topic, read to its end, or raise `MissingTopicError`."""
    await ensure_topics(
        settings, [settings.lexicon_topic], create=create, partitions=_PARTITIONS, config=_CONFIG
    )
    topic = LexiconTopic(settings)
    try:
        await topic.open()
        yield topic
    finally:
        await topic.close()


async def _read_partition(
    consumer: AIOKafkaConsumer, partition: TopicPartition, offsets: set[int]
) -> dict[bytes, bytes]:
    found = {}
    consumer.assign([partition])
    consumer.seek(partition, min(offsets))
    end = min(max(offsets) + 1, (await consumer.end_offsets([partition]))[partition])
    while await consumer.position(partition) < end:
        for record in (await consumer.getmany(timeout_ms=100)).get(partition, []):
            if record.offset in offsets and record.value is not None:
                found[record.key] = record.value
    return found


async def _stop(client: AIOKafkaConsumer | AIOKafkaProducer) -> None:
    """With the broker gone, aiokafka's stop may hang, or let a cancellation of its own out."""
    stopping = asyncio.ensure_future(client.stop())
    await asyncio.wait([stopping], timeout=_CLOSE_SECONDS)
    stopping.cancel()
