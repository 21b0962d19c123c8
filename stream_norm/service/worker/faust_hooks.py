"""Every use of Faust's private parts. Its version is pinned for this module.

Stock Faust makes an event of each record, and commits it even if the agent failed or the output
was refused. Here an event is a whole fetch, one is in hand at a time, and its offsets can be
committed only after `BatchApp.mark_delivered`.
"""

import asyncio
import gc
import logging
import time
import warnings
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, TypeVar, cast

import aiokafka.errors
import faust
import faust.cli.worker
import mode
from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, ConsumerRecord, TopicPartition
from faust.exceptions import AlreadyConfiguredWarning
from faust.transport.drivers import aiokafka as driver
from faust.types import TP, AppT, Message, TopicT
from mode.utils.queues import FlowControlEvent

from stream_norm.errors import StreamNormError
from stream_norm.kafka_settings import KafkaSettings
from stream_norm.service.kafka.cluster import connection_options, wait_for_topics
from stream_norm.service.kafka.patches import patch_aiokafka
from stream_norm.service.monitoring.health import Health
from stream_norm.service.monitoring.listener import FIRST_PORT
from stream_norm.service.worker.lifetime import FAUST_LOGGER, Worker
from stream_norm.service.worker.signals import ignore_signals

# Bounds memory, and how long a stop or a rebalance waits for the agent.
_FETCH_RECORDS = 2000
# A fetch with fewer records costs more in fixed overhead than in work, so the next one waits.
_SMALL_FETCH_RECORDS = 200
# An empty fetch holds up the other partitions of its broker for this long.
_FETCH_MAX_WAIT_MS = 250
_METADATA_MAX_AGE_SECONDS = 30
_LAG_SECONDS = 2.0

_Result = TypeVar("_Result")

logger = logging.getLogger(__name__)

# More than a fetch allocates, so that the collector does not walk each fetch again and again.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


@dataclass(frozen=True, slots=True)
class Fetch:
    """The records of one fetch, from any number of partitions."""

    by_partition: dict[TopicPartition, list[ConsumerRecord]] = field(repr=False)
    rebalancing_count: int

    @property
    def records(self) -> Iterator[ConsumerRecord]:
        return chain.from_iterable(self.by_partition.values())


class _ConsumerThread(driver.AIOKafkaConsumerThread):
    logger = FAUST_LOGGER
    _in_hand: Mapping[TopicPartition, list[ConsumerRecord]] = {}

    def _create_worker_consumer(self, transport: driver.Transport) -> AIOKafkaConsumer:
        """Faust's own would read aborted transactions, and has no setting for that."""
        settings = cast(BatchApp, self.app).settings
        session_ms = int(settings.session_timeout * 1000)
        return AIOKafkaConsumer(
            **connection_options(settings),
            group_id=settings.group,
            enable_auto_commit=False,
            auto_offset_reset="earliest",
            isolation_level="read_committed",
            max_poll_records=_FETCH_RECORDS,
            fetch_max_wait_ms=_FETCH_MAX_WAIT_MS,
            metadata_max_age_ms=_METADATA_MAX_AGE_SECONDS * 1000,
            heartbeat_interval_ms=1000,
            session_timeout_ms=session_ms,
            # Joining a group may take a whole session timeout.
            request_timeout_ms=session_ms + 10_000,
        )

    async def fetch(self) -> Fetch:
        """Runs in this thread, as the start of a rebalance does, so the count is exact."""
        self._in_hand = {}
        self._in_hand = records = await self._ensure_consumer().getmany(timeout_ms=1000)
        return Fetch(records, self.app.rebalancing_count)

    async def measure_lag(self) -> dict[int, int]:
        """Asks the broker, since the ends that came with a fetch go stale in a stuck worker."""
        consumer = self._ensure_consumer()
        # A worker without partitions still wants to know whether the broker answers.
        first = TopicPartition(cast(BatchApp, self.app).settings.input_topic, 0)
        ends = await consumer.end_offsets(list(consumer.assignment()) or [first])
        lag = {}
        for partition in consumer.assignment() & ends.keys():
            # The public `position` would take the errors that are meant for a fetch.
            state = consumer._subscription.subscription.assignment.state_value(partition)
            if state.has_valid_position:
                in_hand = self._in_hand.get(partition)
                position = in_hand[0].offset if in_hand else state.position
                lag[partition.partition] = max(0, ends[partition] - position)
        return lag

    def run(self, work: Coroutine[Any, Any, _Result]) -> Awaitable[_Result]:
        return asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, self.thread_loop))

    async def on_thread_stop(self) -> None:
        try:
            await super().on_thread_stop()
        except asyncio.CancelledError:
            # aiokafka lets this out if a fetch was waiting to retry, and Faust would then hang.
            await self._ensure_consumer()._client.close()


class _Consumer(driver.Consumer):
    logger = FAUST_LOGGER
    _thread: _ConsumerThread

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._health = cast(BatchApp, self.app).health
        self._delivered: dict[TP, int] = {}
        self._committing = asyncio.Lock()
        self._assigned = asyncio.Event()
        self._agent_idle = asyncio.Event()
        self._agent_idle.set()

    def _new_consumer_thread(self) -> _ConsumerThread:
        return _ConsumerThread(self, loop=self.loop, beacon=self.beacon)

    async def subscribe(self, topics: Iterable[str]) -> None:
        """Fetch from now on, since a refusal to join the group only surfaces in a fetch."""
        await super().subscribe(topics)
        await cast(BatchApp, self.app)._fetcher.maybe_start()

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
                self._health.note_lag(await self._thread.run(self._thread.measure_lag()))
            except (aiokafka.errors.KafkaError, OSError):
                self._health.note_silent_broker()
            await asyncio.sleep(_LAG_SECONDS)

    async def _fetch_until_stopped(self) -> None:
        batch_wait = cast(BatchApp, self.app).settings.batch_wait
        while not self.app.should_stop:
            self._health.note_progress()
            fetch = await self._thread.run(self._thread.fetch())
            if not fetch.by_partition:
                continue
            next_fetch_at = time.monotonic() + batch_wait
            await self._assigned.wait()
            # After a rebalance, reading starts again from the committed offsets.
            if fetch.rebalancing_count == self.app.rebalancing_count and not self.app.should_stop:
                await self._hand_to_agent(fetch)
            if sum(map(len, fetch.by_partition.values())) < _SMALL_FETCH_RECORDS:
                await asyncio.sleep(next_fetch_at - time.monotonic())

    async def _hand_to_agent(self, fetch: Fetch) -> None:
        first = next(fetch.records)
        message = Message(first.topic, first.partition, first.offset, 0, 0, None, None, None, None)
        message.value = cast(bytes, fetch)
        # A stream skips other generations. None can begin now before the agent is idle again.
        message.generation_id = self.app.consumer_generation_id
        self._agent_idle.clear()
        await self.callback(message)
        await self._agent_idle.wait()

    def mark_delivered(self, fetch: Fetch) -> None:
        for partition, records in fetch.by_partition.items():
            self._delivered[TP(*partition)] = records[-1].offset + 1
        self._agent_idle.set()

    async def commit(self, topics: object = None, start_new_transaction: bool = True) -> bool:
        async with self._committing:
            offsets, self._delivered = self._delivered, {}
            return bool(offsets) and await self._commit(offsets)

    async def wait_empty(self) -> None:
        """Before a stop or a rebalance, finish the fetch in hand and commit it."""
        if not self._agent_idle.is_set() and not self.crashed:
            await self.wait(self._agent_idle.wait())
        await self.commit()

    async def on_partitions_revoked(self, revoked: set[TP]) -> None:
        self._assigned.clear()
        self._health.in_group = False
        await self.wait_empty()
        # During a stop Faust would close the connection here, without leaving the group.
        if not self.app.should_stop:
            await super().on_partitions_revoked(revoked)

    async def on_partitions_assigned(self, assigned: set[TP], generation_id: int = 0) -> None:
        if not self.app.should_stop:
            await super().on_partitions_assigned(assigned, generation_id)
            logger.info("Reading partitions %s", sorted(entry.partition for entry in assigned))
            self._assigned.set()
            self._health.in_group = True

    async def perform_seek(self) -> None:
        """aiokafka starts each assignment at its committed offsets; a later seek would repeat."""

    def verify_event_path(self, now: float, tp: TP) -> None:
        """Faust's check for stalls would raise on a partition whose position is being reset."""


class _Producer(driver.Producer):
    logger = FAUST_LOGGER

    def _settings_extra(self) -> Mapping[str, Any]:
        settings = cast(BatchApp, self.app).settings
        return {
            **connection_options(settings),
            "acks": "all",
            "enable_idempotence": True,
            "linger_ms": 0,
            "max_batch_size": settings.max_message_bytes,
            "metadata_max_age_ms": _METADATA_MAX_AGE_SECONDS * 1000,
            "request_timeout_ms": 40_000,
        }


class _Transport(driver.Transport):
    Consumer = _Consumer
    Producer = _Producer


class _OpenFlow(FlowControlEvent):
    """Faust suspends and empties the agent's queue at a rebalance, which would lose a fetch."""

    def suspend(self) -> None:
        pass

    def clear(self) -> None:
        pass


class _FetchSchema(faust.Schema[None, Fetch]):
    def loads_value(self, app: AppT, message: Message, **options: Any) -> Fetch:
        return cast(Fetch, message.value)


class BatchApp(faust.App):
    """A Faust application whose one agent gets a `Fetch` at a time from `input_topic`."""

    logger = FAUST_LOGGER

    def __init__(
        self,
        settings: KafkaSettings,
        health: Health,
        preload: Callable[[], Awaitable[None]],
        catch_up: Callable[[], Awaitable[None]] | None = None,
    ) -> None:
        super().__init__(
            settings.group,
            broker=[f"kafka://{address}" for address in settings.broker_addresses],
            # Keeps variables such as BROKER_URL from overriding these values.
            env={},
            agent_supervisor=mode.CrashingSupervisor,
            broker_commit_interval=1.0,
            topic_disable_leader=True,
            web_bind=settings.web_host,
            web_port=settings.web_port or FIRST_PORT,
            Worker=Worker,
        )
        patch_aiokafka()
        self.settings = settings
        self.health = health
        self._preload = preload
        self._catch_up = catch_up
        self.boot_strategy.enable_web = False
        self.transport = _Transport(self.conf.broker, self)
        self.flow_control = _OpenFlow(initially_suspended=False)
        self.input_topic: TopicT = self.topic(
            settings.input_topic, schema=_FetchSchema(), acks=False
        )

    @property
    def kafka_producer(self) -> AIOKafkaProducer:
        return cast(_Producer, self.producer)._ensure_producer()

    def mark_delivered(self, fetch: Fetch) -> None:
        """Let the fetch's offsets be committed, and ask for the next fetch."""
        cast(_Consumer, self.consumer).mark_delivered(fetch)

    def worker_init(self) -> None:
        # The earliest hook of Faust's command line. The worker installs the handlers later.
        ignore_signals()
        if self.settings.log_format == "json":
            # It prints the banner.
            faust.cli.worker.worker.on_worker_created = lambda *_: None  # type: ignore[method-assign]
        super().worker_init()

    def take_web_options(self) -> None:
        """Let --without-web, --web-bind and --web-port steer our server. Faust's stays off."""
        self.settings.web_enabled &= self.conf.web_enabled
        self.settings.web_host = self.conf.web_bind
        if self.settings.web_port or self.conf.web_port != FIRST_PORT:
            self.settings.web_port = self.conf.web_port
        # Or the banner would give the address of Faust's server.
        with warnings.catch_warnings(action="ignore", category=AlreadyConfiguredWarning):
            self.conf.web_enabled = False

    async def on_first_start(self) -> None:
        """Replaces Faust's, which only makes a data folder. Packs load before joining the group."""
        settings = self.settings
        topics = [settings.input_topic, settings.output_topic, settings.dead_letter_topic]
        try:
            await self._preload()
            await self.wait(wait_for_topics(settings, topics))
            if self._catch_up is not None and not self.should_stop:
                await self.wait(self._catch_up())
        except StreamNormError as error:
            logger.critical("Cannot start: %s", error)
            raise SystemExit(1) from error
        gc.freeze()
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
