"""How a worker tells `stream-norm lexicon list` what it serves."""

import asyncio
import logging
import os
import socket
import time
from typing import Final

from stream_norm.service.errors import BrokerError
from stream_norm.service.lexicons.messages import WorkerStatus
from stream_norm.service.lexicons.state import FleetState
from stream_norm.service.lexicons.topic import LexiconTopic

_REPORT_SECONDS: Final = 15
_SILENT_SECONDS: Final = 3 * _REPORT_SECONDS
FORGOTTEN_SECONDS: Final = 600
_MOST_PROBLEMS: Final = 5
# The worker reads no change while it waits for this write.
_WRITE_SECONDS: Final = 5

logger = logging.getLogger(__name__)


def live_workers(state: FleetState) -> list[WorkerStatus]:
    return [one for one in state.all(WorkerStatus) if time.time() - one.time < _SILENT_SECONDS]


class Presence:
    def __init__(self, group: str) -> None:
        name = f"{socket.gethostname()}:{os.getpid()}"
        self._last = WorkerStatus(name=name, group=group, time=0, versions={}, problems=[])
        self._failing = False

    async def report(
        self, topic: LexiconTopic, versions: dict[str, str], problems: list[str]
    ) -> None:
        """Write the status if it is new or due, and delete those of workers long dead."""
        now = time.time()
        news = {"versions": versions, "problems": problems[:_MOST_PROBLEMS]}
        status = self._last.model_copy(update=news)
        if status == self._last and 0 <= now - status.time < _REPORT_SECONDS:
            return
        self._last = status.model_copy(update={"time": now})
        dead = [one for one in topic.state.all(WorkerStatus) if now - one.time > FORGOTTEN_SECONDS]
        try:
            async with asyncio.timeout(_WRITE_SECONDS):
                await topic.write([*(one.delete() for one in dead), self._last.write()])
        except (BrokerError, TimeoutError) as error:
            if not self._failing:
                logger.warning("`stream-norm lexicon list` may not show this worker: %r", error)
            self._failing = True
        else:
            self._failing = False

    async def leave(self, topic: LexiconTopic) -> None:
        await topic.write([self._last.delete()])
