"""The two ways to deliver a step and commit its offsets, and the way back from a failure."""

import asyncio
import logging
import uuid
from abc import ABC, abstractmethod
from contextlib import suppress
from typing import Generic, TypeVar

from aiokafka.errors import KafkaError

from stream_norm.kafka_settings import KafkaSettings
from stream_norm.service.errors import BrokerError
from stream_norm.service.hooks.error_codes import may_pass, root_cause
from stream_norm.service.hooks.faust_consumer import FetchConsumer
from stream_norm.service.hooks.producer import Producer
from stream_norm.service.hooks.transactions import TransactionalProducer
from stream_norm.service.kafka.cluster import connection_options, wait_for_topics
from stream_norm.service.kafka.sender import Sender
from stream_norm.service.monitoring.counts import Counts
from stream_norm.service.monitoring.monitor import Monitor
from stream_norm.service.worker.relay import write_step
from stream_norm.service.worker.steps import Step

_START_SECONDS = 20
_RETRY_SECONDS = 0.5
_ABORT_SECONDS = 3

_Producer = TypeVar("_Producer", bound=Producer)

logger = logging.getLogger(__name__)


class Delivery(ABC, Generic[_Producer]):
    # What an administrator must see to, if a producer cannot start.
    needs: str

    def __init__(self, settings: KafkaSettings, monitor: Monitor) -> None:
        self._settings, self._monitor = settings, monitor
        self._producer: _Producer | None = None

    async def deliver(self, step: Step, consumer: FetchConsumer) -> None:
        """After a failure that may pass, all that is not committed is read again."""
        assert self._producer is not None
        try:
            written = await self._write_and_commit(step, self._producer, consumer)
        except (KafkaError, BrokerError, TimeoutError) as error:
            if not may_pass(error):
                await self._abandon()
                raise
            logger.warning("Going back to the committed offsets after %r", root_cause(error))
            self._monitor.counts.rewinds += 1
            await consumer.start_over(step.fetch)
            await self.connect()
        else:
            step.fetch.reached |= step.reached
            self._monitor.counts.add(written)
            self._monitor.health.note_progress()
            # A step may have had nothing to write, and a stop or a rebalance needs a turn.
            await asyncio.sleep(0)

    async def connect(self) -> None:
        """Start a new producer, waiting for as long as the cluster is away."""
        settings = self._settings
        topics = [settings.output_topic, settings.dead_letter_topic]
        # An input topic that is deleted later is its producer's to bring back.
        if self._producer is None:
            topics.insert(0, settings.input_topic)
        while True:
            await self.stop()
            await wait_for_topics(settings, topics)
            try:
                return await asyncio.wait_for(self._start_producer(), _START_SECONDS)
            except (KafkaError, TimeoutError) as error:
                problem = f"cannot start a producer ({root_cause(error)!r}); {self.needs}"
                if not may_pass(error):
                    raise BrokerError(problem) from error
                logger.warning("Trying again: %s", problem)
            await asyncio.sleep(_RETRY_SECONDS)

    async def stop(self) -> None:
        if self._producer is not None:
            await self._producer.discard()

    async def _start_producer(self) -> None:
        self._producer = self._new_producer()
        await self._producer.start()

    async def _abandon(self) -> None:
        await self.stop()

    async def _write(self, step: Step, producer: Producer) -> Counts:
        return await write_step(step, Sender(producer), self._settings)

    @abstractmethod
    def _new_producer(self) -> _Producer: ...

    @abstractmethod
    async def _write_and_commit(
        self, step: Step, producer: _Producer, consumer: FetchConsumer
    ) -> Counts: ...


class AtLeastOnce(Delivery[Producer]):
    needs = "the cluster must allow idempotent writes"

    async def _write_and_commit(
        self, step: Step, producer: Producer, consumer: FetchConsumer
    ) -> Counts:
        written = await self._write(step, producer)
        consumer.commit_soon(step.fetch, step.reached)
        # Slow work may leave the periodic commit no turn.
        if step.is_overdue:
            await consumer.commit()
        return written

    def _new_producer(self) -> Producer:
        options = connection_options(self._settings)
        return Producer(self._settings.max_message_bytes, **options, enable_idempotence=True)


class ExactlyOnce(Delivery[TransactionalProducer]):
    def __init__(self, settings: KafkaSettings, monitor: Monitor) -> None:
        super().__init__(settings, monitor)
        # The group fences a worker, so the id only has to be its own.
        self._id = f"{settings.group}.{uuid.uuid4().hex}"
        self.needs = (
            "delivery exactly_once needs a cluster with transactions, enough brokers for its "
            "transaction.state.log.replication.factor, a transaction_timeout within its "
            "transaction.max.timeout.ms, and the right to write with "
            f"transactional ids that start with '{settings.group}.'"
        )

    async def _write_and_commit(
        self, step: Step, producer: TransactionalProducer, consumer: FetchConsumer
    ) -> Counts:
        # The broker gives up after this long too. aiokafka would not, on a topic that is gone.
        async with asyncio.timeout(self._settings.transaction_timeout):
            await producer.begin_transaction()
            written = await self._write(step, producer)
            await producer.commit_with(step.fetch.to_commit(step.reached), step.fetch.member)
        return written

    def _new_producer(self) -> TransactionalProducer:
        return TransactionalProducer(
            self._settings.max_message_bytes,
            **connection_options(self._settings),
            transactional_id=self._id,
            transaction_timeout_ms=int(self._settings.transaction_timeout * 1000),
        )

    async def _abandon(self) -> None:
        """Abort the transaction, or readers would wait for it to time out."""
        await self.stop()
        with suppress(KafkaError, TimeoutError):
            await asyncio.wait_for(self._start_producer(), _ABORT_SECONDS)


DELIVERIES: dict[str, type[AtLeastOnce | ExactlyOnce]] = {
    "at_least_once": AtLeastOnce,
    "exactly_once": ExactlyOnce,
}
