"""A Faust application whose one agent gets a `Fetch` at a time from `input_topic`."""

from collections.abc import Callable
from typing import Any, cast

import faust
import faust.cli.worker
import mode
from faust.transport.drivers import aiokafka as driver
from faust.types import AppT, Message, TopicT
from mode.utils.queues import FlowControlEvent

from stream_norm.kafka_settings import KafkaSettings
from stream_norm.service.hooks.faust_consumer import FetchConsumer, Watcher
from stream_norm.service.hooks.faust_thread import FAUST_LOGGER
from stream_norm.service.hooks.fetch import Fetch
from stream_norm.service.hooks.input_consumer import InputConsumer


class _Transport(driver.Transport):
    Consumer = FetchConsumer


class _OpenFlow(FlowControlEvent):
    """Faust suspends and empties the agent's queue at a rebalance, which would lose a fetch."""

    def suspend(self) -> None:
        pass

    def clear(self) -> None:
        pass


class _FetchSchema(faust.Schema[None, Fetch]):
    def loads_value(self, app: AppT, message: Message, **options: Any) -> Fetch:
        return cast(Fetch, message.value)


class FetchApp(faust.App):
    """It has no producer of Faust's, and no web server."""

    logger = FAUST_LOGGER

    def __init__(
        self,
        settings: KafkaSettings,
        health: Watcher,
        new_consumer: Callable[[], InputConsumer],
        **options: Any,
    ) -> None:
        super().__init__(
            settings.group,
            broker=[f"kafka://{address}" for address in settings.broker_addresses],
            # Keeps variables such as BROKER_URL from overriding these values.
            env={},
            agent_supervisor=mode.CrashingSupervisor,
            broker_commit_interval=1.0,
            topic_disable_leader=True,
            **options,
        )
        self.settings, self.health, self.new_consumer = settings, health, new_consumer
        self.boot_strategy.enable_web = False
        self.boot_strategy.enable_kafka_producer = False
        self.transport = _Transport(self.conf.broker, self)
        self.flow_control = _OpenFlow(initially_suspended=False)
        self.input_topic: TopicT = self.topic(
            settings.input_topic, schema=_FetchSchema(), acks=False
        )

    @property
    def fetches(self) -> FetchConsumer:
        return cast(FetchConsumer, self.consumer)

    def hide_banner(self) -> None:
        faust.cli.worker.worker.on_worker_created = lambda *_: None  # type: ignore[method-assign]
