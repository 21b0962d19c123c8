"""Hands the agent one whole fetch at a time, and commits only what it has delivered.

Stock Faust makes an event of each record, and commits it even if the agent failed or the output
was refused.
"""

import asyncio
import logging
import time
from collections.abc import Callable, Iterable
from typing import Any, Protocol, cast

import mode
from aiokafka import OffsetAndMetadata, TopicPartition
from aiokafka.errors import KafkaError
from faust.transport.drivers import aiokafka as driver
from faust.types import TP, Message

from stream_norm.kafka_settings import KafkaSettings
from stream_norm.service.hooks.faust_thread import FAUST_LOGGER, ConsumerThread
from stream_norm.service.hooks.fetch import Fetch, Place
from stream_norm.service.hooks.input_consumer import InputConsumer

# A fetch with fewer records costs more in fixed overhead than in work, so the next one waits.
_SMALL_FETCH_RECORDS = 200
_LAG_SECONDS = 2.0

logger = logging.getLogger(__name__)


class Watcher(Protocol):
    in_group: bool

    def note_progress(self) -> None: ...
    def note_lag(self, lag: dict[int, int]) -> None: ...
    def note_silent_broker(self) -> None: ...


class _Application(Protocol):
    settings: KafkaSettings
    health: Watcher
    new_consumer: Callable[[], InputConsumer]
    _fetcher: mode.ServiceT


class FetchConsumer(driver.Consumer):
    logger = FAUST_LOGGER
    _thread: ConsumerThread

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._host = cast(_Application, self.app)
        self._thread.new_consumer = self._host.new_consumer
        self._delivered: dict[TopicPartition, OffsetAndMetadata] = {}
        self._has_delivered_records = False
        self._committing = asyncio.Lock()
        self._assigned = asyncio.Event()
        self._agent_idle = asyncio.Event()
        self._agent_idle.set()

    def commit_soon(self, fetch: Fetch, places: dict[TopicPartition, Place]) -> None:
        """Within a second, and before a stop or a rebalance."""
        self._delivered |= fetch.to_commit(places)
        self._has_delivered_records |= bool(fetch.size)

    async def start_over(self, fetch: Fetch) -> None:
        """Drop the rest of the fetch, and read again from the committed offsets."""
        fetch.is_wanted = lambda: False
        await self._thread.run(self._thread.start_over())

    def release(self) -> None:
        """Ask for the next fetch."""
        self._agent_idle.set()

    def _new_consumer_thread(self) -> ConsumerThread:
        return ConsumerThread(self, loop=self.loop, beacon=self.beacon)

    async def subscribe(self, topics: Iterable[str]) -> None:
        """Fetch from now on, since a refusal to join the group only surfaces in a fetch."""
        await super().subscribe(topics)
        await self._host._fetcher.maybe_start()

    async def _drain_messages(self, fetcher: mode.ServiceT) -> None:
        watching = asyncio.create_task(self._watch_lag())
        try:
            await self._fetch_until_stopped()
        except asyncio.CancelledError:
            # Faust would take a stop during a rebalance for a crash, and not commit.
            if not self.app.should_stop:
                raise
        finally:
            watching.cancel()

    async def _watch_lag(self) -> None:
        while True:
            try:
                self._host.health.note_lag(await self._thread.run(self._thread.input.measure_lag()))
            except (KafkaError, OSError):
                self._host.health.note_silent_broker()
            await asyncio.sleep(_LAG_SECONDS)

    async def _fetch_until_stopped(self) -> None:
        while not self.app.should_stop:
            self._host.health.note_progress()
            fetch, rebalances = await self._thread.run(self._thread.fetch())
            if fetch is None:
                continue
            next_fetch_at = time.monotonic() + self._host.settings.batch_wait
            await self._assigned.wait()
            await self._hand_to_agent(fetch, rebalances)
            if fetch.size < _SMALL_FETCH_RECORDS:
                await asyncio.sleep(next_fetch_at - time.monotonic())

    async def _hand_to_agent(self, fetch: Fetch, rebalances: int) -> None:
        # After a rebalance, reading starts again from the committed offsets.
        app = self.app
        fetch.is_wanted = lambda: rebalances == app.rebalancing_count and not app.should_stop
        if not fetch.is_wanted():
            return
        (topic, partition), end = next(iter(fetch.ends.items()))
        message = Message(topic, partition, end.offset, 0, 0, None, None, None, None)
        message.value = cast(bytes, fetch)
        # A stream skips other generations. None can begin now before the agent is idle again.
        message.generation_id = app.consumer_generation_id
        self._agent_idle.clear()
        await self.callback(message)
        await self._agent_idle.wait()

    async def commit(self, topics: object = None, start_new_transaction: bool = True) -> bool:
        async with self._committing:
            offsets = dict(self._delivered)
            if not offsets or not await self._thread.run(self._thread.try_commit(offsets)):
                return False
            self._delivered = dict(self._delivered.items() - offsets.items())
            self._has_delivered_records &= bool(self._delivered)
            return True

    async def wait_empty(self) -> None:
        """Before a stop or a rebalance, finish the step in hand and commit it."""
        if not self._agent_idle.is_set() and not self.crashed:
            await self.wait(self._agent_idle.wait())
        # Positions alone are not worth waiting for a broker.
        if self._has_delivered_records:
            await self.commit()
        self._delivered, self._has_delivered_records = {}, False

    async def on_partitions_revoked(self, revoked: set[TP]) -> None:
        self._assigned.clear()
        self._host.health.in_group = False
        await self.wait_empty()
        # During a stop Faust would close the connection here, without leaving the group.
        if not self.app.should_stop:
            # No commit may be under way when the next generation begins.
            async with self._committing:
                pass
            await super().on_partitions_revoked(revoked)

    async def on_partitions_assigned(self, assigned: set[TP], generation_id: int = 0) -> None:
        if not self.app.should_stop:
            await super().on_partitions_assigned(assigned, generation_id)
            logger.info("Reading partitions %s", sorted(entry.partition for entry in assigned))
            self._assigned.set()
            self._host.health.in_group = True

    async def perform_seek(self) -> None:
        """aiokafka starts each assignment at its committed offsets; a later seek would repeat."""

    def verify_event_path(self, now: float, tp: TP) -> None:
        """Faust's check for stalls would raise on a partition whose position is being reset."""
