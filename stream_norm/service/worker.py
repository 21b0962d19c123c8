"""The worker process: its signals, its log, and a stop that cannot hang."""

import logging
import os
import signal
import threading
from typing import Any

import faust

from stream_norm.service.log_filter import RepeatFilter
from stream_norm.service.signals import IGNORED_SIGNALS

# Orchestrators commonly send SIGKILL 10 seconds after SIGTERM.
STOP_SECONDS = 8.0

# For subclasses of Faust's services, whose chatter would otherwise be logged as ours.
FAUST_LOGGER = logging.getLogger("faust")

logger = logging.getLogger(__name__)


class Worker(faust.Worker):
    logger = FAUST_LOGGER

    def __init__(self, app: faust.App, *services: Any, **options: Any) -> None:
        super().__init__(app, *services, **options)
        self.spinner = None
        self.redirect_stdouts = False
        # Faust's command line turns this on, which would put an address in the banner.
        app.conf.web_enabled = False

    def on_setup_root_logger(self, root: logging.Logger, level: int) -> None:
        """Show our own progress lines even at Faust's default level, which is WARN."""
        for handler in root.handlers:
            handler.addFilter(RepeatFilter())
        if level <= logging.WARNING:
            own_level = min(level, logging.INFO)
            logging.getLogger("stream_norm").setLevel(own_level)
            for handler in root.handlers:
                handler.setLevel(own_level)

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
