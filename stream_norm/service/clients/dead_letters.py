"""Reads the dead letters that have not been replayed, and puts them back on the input topic."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import replace

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition
from aiokafka.errors import KafkaError

from stream_norm.kafka_settings import KafkaSettings
from stream_norm.service.clients.publisher import start_producer, stop_producer
from stream_norm.service.errors import BrokerError
from stream_norm.service.kafka import messages
from stream_norm.service.kafka.cluster import connection_options, ensure_topics
from stream_norm.service.kafka.patches import patch_aiokafka
from stream_norm.service.kafka.reader import open_reader
from stream_norm.service.kafka.sender import Sender

# aiokafka would otherwise wait for ever for a broker that has gone.
_PATIENCE_SECONDS = 60
_OWN_HEADERS = [
    messages.SOURCE_TOPIC,
    messages.SOURCE_PARTITION,
    messages.SOURCE_OFFSET,
    messages.SOURCE_ITEM,
    messages.ERROR,
]


async def list_letters(
    settings: KafkaSettings, show: Callable[[ConsumerRecord], None], *, everything: bool
) -> None:
    async with _open(settings, everything) as (consumer, ends):
        async for letters in _read(consumer, ends):
            for letter in letters:
                show(letter)


async def replay_letters(
    settings: KafkaSettings, pass_over: Callable[[ConsumerRecord, str], None], *, everything: bool
) -> int:
    """Return how many were put back. Those that fail again come after the end that is read to."""
    patch_aiokafka()
    await ensure_topics(settings, [settings.input_topic], create=False)
    replayed = 0
    async with _open(settings, everything) as (consumer, ends):
        producer = await start_producer(settings)
        try:
            sender = Sender(producer, settings.max_message_bytes)
            async for letters in _read(consumer, ends):
                last = letters[-1]
                async with asyncio.timeout(_PATIENCE_SECONDS):
                    replayed += await _put_back(letters, sender, settings.input_topic, pass_over)
                    done = {TopicPartition(last.topic, last.partition): last.offset + 1}
                    await consumer.commit(done)
        finally:
            await stop_producer(producer)
    return replayed


async def _put_back(
    letters: list[ConsumerRecord],
    sender: Sender,
    topic: str,
    pass_over: Callable[[ConsumerRecord, str], None],
) -> int:
    originals: list[messages.Message] = []
    for letter in letters:
        if obstacle := _obstacle(letter, topic):
            pass_over(letter, obstacle)
            continue
        # The sender then picks the partition that the record came from.
        partition = int(dict(letter.headers)[messages.SOURCE_PARTITION])
        source = replace(letter, topic=topic, partition=partition)
        headers = list(letter.headers[: -len(_OWN_HEADERS)])
        originals.append((source, letter.timestamp, letter.key, letter.value, headers))
    refused = await sender.send(topic, originals)
    by_offset = {letter.offset: letter for letter in letters}
    for (source, *_), cause in refused:
        pass_over(by_offset[source.offset], f"{topic} refuses it: {cause}")
    return len(originals) - len(refused)


def _obstacle(letter: ConsumerRecord, topic: str) -> str | None:
    names, headers = [name for name, _ in letter.headers], dict(letter.headers)
    if names[-1:] == [messages.ORIGINAL_BYTES]:
        return "it was shortened; its source headers locate the original"
    partition = headers.get(messages.SOURCE_PARTITION) or b""
    if names[-len(_OWN_HEADERS) :] != _OWN_HEADERS or not partition.isdigit():
        return "no worker wrote it"
    if headers[messages.SOURCE_TOPIC] != topic.encode():
        return f"it did not come from {topic}"
    return None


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
