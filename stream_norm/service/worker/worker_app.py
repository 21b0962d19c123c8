"""The worker as a Faust application: its consumer, its command-line options and its start."""

import gc
import logging
import warnings
from collections.abc import Awaitable, Callable

from faust.exceptions import AlreadyConfiguredWarning

from stream_norm.errors import StreamNormError
from stream_norm.service.hooks.faust_app import FetchApp
from stream_norm.service.hooks.input_consumer import InputConsumer
from stream_norm.service.hooks.unpacking import Batches
from stream_norm.service.kafka.cluster import connection_options
from stream_norm.service.monitoring.listener import FIRST_PORT
from stream_norm.service.monitoring.monitor import Monitor
from stream_norm.service.worker.lifetime import Worker
from stream_norm.service.worker.signals import ignore_signals
from stream_norm.settings import Settings

_FETCH_RECORDS = 2000
# An empty fetch holds up the other partitions of its broker for this long.
_FETCH_MAX_WAIT_MS = 250
# More than a fetch allocates, so that the collector does not walk each fetch again and again.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000

logger = logging.getLogger(__name__)


class WorkerApp(FetchApp):
    """`preload` needs no broker. `connect` may wait for one, until the worker is told to stop."""

    def __init__(
        self,
        settings: Settings,
        monitor: Monitor,
        preload: Callable[[], Awaitable[None]],
        connect: Callable[[], Awaitable[None]],
    ) -> None:
        super().__init__(
            settings,
            monitor.health,
            lambda: _new_consumer(settings, monitor),
            web_bind=settings.web_host,
            web_port=settings.web_port or FIRST_PORT,
            Worker=Worker,
        )
        self._preload, self._connect = preload, connect

    def worker_init(self) -> None:
        # The earliest hook of Faust's command line. The worker installs the handlers later.
        ignore_signals()
        if self.settings.log_format == "json":
            self.hide_banner()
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
        try:
            await self._preload()
            await self.wait(self._connect())
        except StreamNormError as error:
            logger.critical("Cannot start: %s", error)
            raise SystemExit(1) from error
        gc.freeze()
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


def _new_consumer(settings: Settings, monitor: Monitor) -> InputConsumer:
    # Twice, to leave room for a key and headers.
    Batches.largest_record = max(Batches.largest_record, 2 * settings.max_record_bytes)
    session_ms = int(settings.session_timeout * 1000)
    return InputConsumer(
        settings.input_topic,
        monitor.counts.add_missed,
        **connection_options(settings),
        group_id=settings.group,
        enable_auto_commit=False,
        auto_offset_reset="earliest",
        isolation_level="read_committed",
        max_poll_records=_FETCH_RECORDS,
        fetch_max_wait_ms=_FETCH_MAX_WAIT_MS,
        heartbeat_interval_ms=1000,
        session_timeout_ms=session_ms,
        # Joining a group may take a whole session timeout.
        request_timeout_ms=session_ms + 10_000,
    )
