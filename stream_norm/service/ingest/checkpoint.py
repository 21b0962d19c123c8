"""Keeps Jetstream's position in Kafka, as the metadata of a group's offset on the input topic.

The topic's newest event would not do: at a crash, another partition may lack an older one.
"""

import asyncio
import logging
import math
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import TypeVar

import orjson
from aiokafka import AIOKafkaConsumer, OffsetAndMetadata, TopicPartition
from aiokafka.errors import KafkaError
from pydantic import TypeAdapter, ValidationError

from stream_norm.kafka_settings import KafkaSettings
from stream_norm.service.errors import BrokerError
from stream_norm.service.hooks.error_codes import may_pass
from stream_norm.service.hooks.offsets import committed_metadata
from stream_norm.service.ingest.backlog import MOST_EVENTS
from stream_norm.service.ingest.bluesky import Position
from stream_norm.service.kafka.cluster import connection_options
from stream_norm.service.kafka.reader import stop_client

_SAVE_SECONDS = 1
_PATIENCE_SECONDS = 30
_RETRY_SECONDS = 0.5

_Result = TypeVar("_Result")

logger = logging.getLogger(__name__)


class Checkpoint:
    def __init__(self, consumer: AIOKafkaConsumer, group: str, topic: str) -> None:
        self._consumer, self._group = consumer, group
        self._partition = TopicPartition(topic, 0)
        self.saved: Position | None = None
        self._written: Position | None = None
        self._saved_at = -math.inf
        self._events_since = 0

    async def load(self) -> None:
        await self._insist(self._consumer.start)
        self._consumer.assign([self._partition])
        self._consumer.pause(self._partition)
        stored = await self._insist(lambda: committed_metadata(self._consumer, self._partition))
        try:
            self.saved = TypeAdapter(Position).validate_json(stored) if stored else None
        except ValidationError:
            raise BrokerError(f"group {self._group} holds no position; delete it") from None
        self._written = self.saved

    async def advance(self, position: Position | None, events: int) -> None:
        """Kafka holds all up to `position`, with this many more events."""
        self._written = position
        self._events_since += events
        if self._events_since >= MOST_EVENTS or time.monotonic() > self._saved_at + _SAVE_SECONDS:
            await self.save()

    async def save(self) -> None:
        if (position := self._written) is not None and position != self.saved:
            await self._insist(lambda: self._commit(position))
            self.saved, self._saved_at, self._events_since = position, time.monotonic(), 0

    async def _commit(self, position: Position) -> None:
        # The offset itself is not used. At the partition's end, it shows as no lag.
        end = (await self._consumer.end_offsets([self._partition]))[self._partition]
        metadata = orjson.dumps(position._asdict()).decode()
        await self._consumer.commit({self._partition: OffsetAndMetadata(end, metadata)})

    async def _insist(self, request: Callable[[], Awaitable[_Result]]) -> _Result:
        while True:
            try:
                return await asyncio.wait_for(request(), _PATIENCE_SECONDS)
            except (KafkaError, TimeoutError) as error:
                problem = f"cannot keep the stream's position in group {self._group}: {error!r}"
                if not may_pass(error):
                    raise BrokerError(problem) from error
                logger.warning("Trying again: %s", problem)
            await asyncio.sleep(_RETRY_SECONDS)


@asynccontextmanager
async def open_checkpoint(settings: KafkaSettings) -> AsyncIterator[Checkpoint]:
    group = f"{settings.group}.ingest.bluesky"
    options = connection_options(settings)
    consumer = AIOKafkaConsumer(**options, group_id=group, enable_auto_commit=False)
    try:
        checkpoint = Checkpoint(consumer, group, settings.input_topic)
        await checkpoint.load()
        yield checkpoint
    finally:
        await stop_client(consumer)
