"""The worker process: its signals, its log, and a stop that cannot hang."""

import io
import logging
import os
import signal
import threading
from typing import Any, Protocol, cast

import faust

from stream_norm.kafka_settings import KafkaSettings
from stream_norm.service.hooks.faust_thread import FAUST_LOGGER
from stream_norm.service.monitoring.logs import configure_logs
from stream_norm.service.worker.signals import IGNORED_SIGNALS

# Orchestrators commonly send SIGKILL 10 seconds after SIGTERM.
STOP_SECONDS = 8.0

logger = logging.getLogger(__name__)


class Application(Protocol):
    settings: KafkaSettings

    def take_web_options(self) -> None: ...


class Worker(faust.Worker):
    logger = FAUST_LOGGER

    def __init__(self, app: Application, *services: Any, **options: Any) -> None:
        super().__init__(cast(faust.App, app), *services, **options)
        self.spinner = None
        self.redirect_stdouts = False
        app.take_web_options()
        self._as_json = app.settings.log_format == "json"
        if self._as_json:
            # Faust prints a crash here after it has logged it.
            self.stdout = self.stderr = io.StringIO()

    def on_setup_root_logger(self, root: logging.Logger, level: int) -> None:
        configure_logs(root, level, as_json=self._as_json)

    def install_signal_handlers(self) -> None:
        super().install_signal_handlers()
        for ignored in IGNORED_SIGNALS:
            self.loop.add_signal_handler(ignored, logger.info, "Ignoring %s", ignored.name)
        # These run even while the event loop is busy. The loop still hears of the signal.
        for stopping in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stopping, lambda *_: _start_stop_deadline())

    def on_worker_shutdown(self) -> None:
        _start_stop_deadline()


def _start_stop_deadline() -> None:
    timer = threading.Timer(STOP_SECONDS, _exit_now)
    timer.daemon = True
    timer.start()


def _exit_now() -> None:
    logger.error(
        "No clean stop within %g s; is the broker down? Uncommitted posts will be read again",
        STOP_SECONDS,
    )
    os._exit(1)
