"""Puts events on the input topic, for code that is not asynchronous."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from aiokafka.errors import KafkaError

from stream_norm.kafka_settings import KafkaSettings
from stream_norm.service.errors import BrokerError
from stream_norm.service.hooks.packing import compressed
from stream_norm.service.hooks.producer import Producer
from stream_norm.service.kafka.cluster import connection_options, ensure_topics

# An idempotent producer would otherwise retry for ever.
_SEND_SECONDS = 30
_CLOSE_SECONDS = 2
# With the fields around it.
_KEY_BYTES = 1000


class Event(NamedTuple):
    key: bytes | None
    value: bytes


def is_sendable(value: bytes, settings: KafkaSettings) -> bool:
    """Whether an event fits a message, compressed if need be."""
    room = settings.max_message_bytes - _KEY_BYTES
    return len(value) <= room or compressed(value, room) is not None


@contextmanager
def open_publisher(
    settings: KafkaSettings,
) -> Iterator[Callable[[Sequence[Event]], list[tuple[int, int]]]]:
    """Give a function that sends events and returns each one's partition and offset."""
    with asyncio.Runner() as runner:
        runner.run(ensure_topics(settings, [settings.input_topic]))
        producer = runner.run(start_producer(settings))
        try:
            yield lambda events: runner.run(_send(producer, settings.input_topic, events))
        finally:
            runner.run(stop_producer(producer))


async def stop_producer(producer: Producer) -> None:
    with suppress(TimeoutError):
        await asyncio.wait_for(producer.stop(), _CLOSE_SECONDS)


async def start_producer(settings: KafkaSettings) -> Producer:
    options = connection_options(settings)
    producer = Producer(settings.max_message_bytes, **options, enable_idempotence=True)
    try:
        await asyncio.wait_for(producer.start(), _SEND_SECONDS)
    except (KafkaError, TimeoutError) as error:
        await producer.discard()
        raise BrokerError(f"cannot write to {settings.broker}: {error!r}") from error
    return producer


async def _send(producer: Producer, topic: str, events: Sequence[Event]) -> list[tuple[int, int]]:
    try:
        async with asyncio.timeout(_SEND_SECONDS):
            pending = [await producer.send(topic, value, key) for key, value in events]
            return [(sent.partition, sent.offset) for sent in await asyncio.gather(*pending)]
    except TimeoutError as error:
        raise BrokerError(f"{topic} has acknowledged nothing for {_SEND_SECONDS} s") from error
    except KafkaError as error:
        raise BrokerError(f"{topic} refused the events: {error}") from error
