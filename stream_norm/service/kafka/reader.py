"""Reads a topic without joining a group."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiokafka import AIOKafkaConsumer, ConsumerRecord
from aiokafka.errors import KafkaError

from stream_norm.kafka_settings import KafkaSettings
from stream_norm.service.errors import BrokerError
from stream_norm.service.kafka.cluster import connection_options, ensure_topics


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
    records = []
    async with open_reader(settings, topic, from_beginning=True) as consumer:
        for partition, end in (await consumer.end_offsets(consumer.assignment())).items():
            while await consumer.position(partition) < end:
                records += (await consumer.getmany(partition, timeout_ms=100)).get(partition, [])
    return records
