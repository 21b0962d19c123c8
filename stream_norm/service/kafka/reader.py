"""Reads a topic without joining a group."""

import asyncio
import sys
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager, suppress

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, ConsumerRecord, TopicPartition
from aiokafka.errors import KafkaError, OffsetOutOfRangeError

from stream_norm.kafka_settings import KafkaSettings
from stream_norm.service.errors import BrokerError
from stream_norm.service.hooks.topic_ids import describe_topic
from stream_norm.service.kafka.cluster import connection_options, ensure_topics

_CLOSE_SECONDS = 1


@asynccontextmanager
async def open_reader(
    settings: KafkaSettings, topic: str, *, from_beginning: bool
) -> AsyncIterator[AIOKafkaConsumer]:
    """Give a consumer that has its position in every partition."""
    await ensure_topics(settings, [topic], create=False)
    consumer = AIOKafkaConsumer(
        topic,
        **connection_options(settings),
        auto_offset_reset="earliest" if from_beginning else "latest",
        isolation_level="read_committed",
    )
    try:
        await consumer.start()
        for partition in consumer.assignment():
            await consumer.position(partition)
        yield consumer
    except KafkaError as error:
        raise BrokerError(f"cannot read {topic}: {error}") from error
    finally:
        await consumer.stop()


async def read_all(settings: KafkaSettings, topic: str) -> list[ConsumerRecord]:
    return [record async for record in read_latest(settings, topic, sys.maxsize)]


async def read_latest(
    settings: KafkaSettings, topic: str, count: int
) -> AsyncIterator[ConsumerRecord]:
    """The records at the last `count` offsets of each partition."""
    async with open_reader(settings, topic, from_beginning=True) as consumer:
        ends = await consumer.end_offsets(consumer.assignment())
        for partition, end in ends.items():
            # aiokafka fetches nothing from a broker while another partition has unread records.
            consumer.pause(*ends)
            consumer.resume(partition)
            consumer.seek(partition, max(end - count, await consumer.position(partition)))
            while await consumer.position(partition) < end:
                for record in (await consumer.getmany(timeout_ms=100)).get(partition, []):
                    yield record


async def read_at(
    settings: KafkaSettings, topic: str, places: Collection[tuple[int, int]]
) -> list[ConsumerRecord]:
    """The records at these partitions and offsets, but for those that are gone."""
    found = []
    consumer = AIOKafkaConsumer(
        **connection_options(settings), auto_offset_reset="none", fetch_max_wait_ms=10
    )
    try:
        await consumer.start()
        existing = (await describe_topic(consumer, topic)).partitions
        for number in {partition for partition, _ in places} & existing:
            offsets = {offset for partition, offset in places if partition == number}
            with suppress(OffsetOutOfRangeError):
                found += await _read_partition(consumer, TopicPartition(topic, number), offsets)
    finally:
        await stop_client(consumer)
    return found


async def stop_client(client: AIOKafkaConsumer | AIOKafkaProducer) -> None:
    """With the broker gone, aiokafka's stop may hang, or let a cancellation of its own out."""
    stopping = asyncio.ensure_future(client.stop())
    await asyncio.wait([stopping], timeout=_CLOSE_SECONDS)
    stopping.cancel()


async def _read_partition(
    consumer: AIOKafkaConsumer, partition: TopicPartition, offsets: set[int]
) -> list[ConsumerRecord]:
    found = []
    consumer.assign([partition])
    consumer.seek(partition, min(offsets))
    end = min(max(offsets) + 1, (await consumer.end_offsets([partition]))[partition])
    while await consumer.position(partition) < end:
        records = (await consumer.getmany(timeout_ms=100)).get(partition, [])
        found += [record for record in records if record.offset in offsets]
    return found
