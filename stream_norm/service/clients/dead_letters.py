"""Reads the dead letters that have not been replayed, and puts them back on the input topic."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition
from aiokafka.errors import KafkaError

from stream_norm.errors import BadInputError
from stream_norm.kafka_settings import KafkaSettings
from stream_norm.service.clients.letters import Letter
from stream_norm.service.clients.publisher import start_producer, stop_producer
from stream_norm.service.errors import BrokerError
from stream_norm.service.kafka.cluster import connection_options, ensure_topics
from stream_norm.service.kafka.messages import ORIGINAL_BYTES
from stream_norm.service.kafka.reader import open_reader, read_at
from stream_norm.service.kafka.sender import Sender

# aiokafka would otherwise wait for ever for a broker that has gone.
_PATIENCE_SECONDS = 60

PassOver = Callable[[ConsumerRecord, str], None]


async def list_letters(
    settings: KafkaSettings, show: Callable[[ConsumerRecord], None], *, everything: bool
) -> None:
    async with _open(settings, everything) as (consumer, ends):
        async for letters in _read(consumer, ends):
            for letter in letters:
                show(letter)


async def replay_letters(settings: KafkaSettings, pass_over: PassOver, *, everything: bool) -> int:
    """Return how many were put back. Those that fail again come after the end that is read to."""
    await ensure_topics(settings, [settings.input_topic], create=False)
    replayed = 0
    async with _open(settings, everything) as (consumer, ends):
        producer = await start_producer(settings)
        try:
            async for records in _read(consumer, ends):
                for group in _in_groups(records):
                    last = group[-1]
                    async with asyncio.timeout(_PATIENCE_SECONDS):
                        replayed += await _put_back(group, Sender(producer), settings, pass_over)
                        done = {TopicPartition(last.topic, last.partition): last.offset + 1}
                        await consumer.commit(done)
        finally:
            await stop_producer(producer)
    return replayed


def _in_groups(records: list[ConsumerRecord]) -> Iterator[list[ConsumerRecord]]:
    """A shortened letter ends its group, since the original may be thousands of times as large."""
    group = []
    for record in records:
        group.append(record)
        if record is records[-1] or ORIGINAL_BYTES in dict(record.headers):
            yield group
            group = []


async def _put_back(
    records: list[ConsumerRecord], sender: Sender, settings: KafkaSettings, pass_over: PassOver
) -> int:
    topic, originals = settings.input_topic, []
    for record in records:
        try:
            letter = Letter.read(record, topic)
            if letter.is_shortened:
                found = await read_at(settings, topic, [(letter.partition, letter.offset)])
                letter = letter.restored(found[0] if found else None)
        except BadInputError as obstacle:
            pass_over(record, str(obstacle))
        else:
            originals.append(letter.as_input(topic))
    refused = await sender.send(topic, originals)
    by_offset = {record.offset: record for record in records}
    for (source, *_), cause in refused:
        pass_over(by_offset[source.offset], f"{topic} refuses it: {cause}")
    return len(originals) - len(refused)


@asynccontextmanager
async def _open(
    settings: KafkaSettings, everything: bool
) -> AsyncIterator[tuple[AIOKafkaConsumer, dict[TopicPartition, int]]]:
    """Give a consumer and the topic's present end. Its group only keeps offsets."""
    topic = settings.dead_letter_topic
    async with open_reader(settings, topic, from_beginning=False) as reader:
        ends = await reader.end_offsets(list(reader.assignment()))
    consumer = AIOKafkaConsumer(
        **connection_options(settings),
        group_id=f"{settings.group}.replay",
        enable_auto_commit=False,
        auto_offset_reset="earliest",
        isolation_level="read_committed",
        fetch_max_wait_ms=50,
    )
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            await consumer.start()
            consumer.assign(list(ends))
            if everything:
                await consumer.seek_to_beginning()
        yield consumer, ends
    except (KafkaError, TimeoutError) as error:
        raise BrokerError(f"cannot go through {topic}: {error!r}") from error
    finally:
        await consumer.stop()


async def _read(
    consumer: AIOKafkaConsumer, ends: dict[TopicPartition, int]
) -> AsyncIterator[list[ConsumerRecord]]:
    for partition, end in sorted(ends.items()):
        while letters := await _next_letters(consumer, partition, end):
            yield letters


async def _next_letters(
    consumer: AIOKafkaConsumer, partition: TopicPartition, end: int
) -> list[ConsumerRecord]:
    # aiokafka fetches nothing from a broker while another of its partitions has unread records.
    consumer.pause(*consumer.assignment())
    consumer.resume(partition)
    async with asyncio.timeout(_PATIENCE_SECONDS):
        while await consumer.position(partition) < end:
            if records := (await consumer.getmany(timeout_ms=200)).get(partition):
                return [record for record in records if record.offset < end]
    return []
