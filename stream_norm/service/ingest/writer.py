"""Writes events to the input topic, for however long Kafka takes."""

import asyncio
import logging
import time

from aiokafka.errors import KafkaError

from stream_norm.kafka_settings import KafkaSettings
from stream_norm.service.clients.publisher import Event, start_producer
from stream_norm.service.errors import BrokerError
from stream_norm.service.hooks.error_codes import may_pass, root_cause
from stream_norm.service.hooks.producer import Producer
from stream_norm.service.kafka.cluster import wait_for_topics
from stream_norm.service.kafka.sender import Sender

_RETRY_SECONDS = 0.5

logger = logging.getLogger(__name__)


class Writer:
    def __init__(self, settings: KafkaSettings) -> None:
        self._settings, self._topic = settings, settings.input_topic
        self._producer: Producer | None = None
        self.written = self.refused = 0
        # When the write in hand began.
        self.busy_since: float | None = None

    async def write(self, events: list[Event]) -> None:
        """After a failure they are all sent again, which keeps each key's last event last."""
        self.busy_since = time.monotonic()
        while True:
            try:
                sender = Sender(await self.connect())
                refused = await sender.send(self._topic, [(None, None, *one, []) for one in events])
                break
            except (KafkaError, OSError) as error:
                await self._recover(error)
        for (_, _, key, *_), cause in refused:
            name = (key or b"").decode()
            logger.error(
                "%s refuses the event with key %r, which is lost: %s", self._topic, name, cause
            )
        self.written += len(events) - len(refused)
        self.refused += len(refused)
        self.busy_since = None

    async def connect(self) -> Producer:
        """Creates the topic if need be."""
        while self._producer is None:
            await wait_for_topics(self._settings, [self._topic])
            try:
                self._producer = await start_producer(self._settings)
            except BrokerError as error:
                await self._recover(error.__cause__ or error)
        return self._producer

    async def aclose(self) -> None:
        if self._producer is not None:
            await self._producer.discard()
            self._producer = None

    async def _recover(self, error: BaseException) -> None:
        problem = f"cannot write to {self._topic}: {root_cause(error)!r}"
        if not may_pass(error):
            raise BrokerError(problem) from error
        logger.warning("Trying again: %s", problem)
        await self.aclose()
        await asyncio.sleep(_RETRY_SECONDS)
