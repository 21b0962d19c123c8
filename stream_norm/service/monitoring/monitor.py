"""Gathers a worker's figures, keeps their recent history, and runs the web server."""

import asyncio
import os
import socket
import time
from collections import deque
from itertools import count
from typing import Any, Final

from stream_norm.languages.direction import text_direction
from stream_norm.normalizer import Normalizer
from stream_norm.pipeline.pipeline import Pipeline
from stream_norm.service.lexicons.reloader import Reloader
from stream_norm.service.monitoring.counts import Counts
from stream_norm.service.monitoring.explainer import Explainer
from stream_norm.service.monitoring.health import Health
from stream_norm.service.monitoring.metrics import Metrics
from stream_norm.service.monitoring.tally import Tally
from stream_norm.service.monitoring.web import WebServer
from stream_norm.settings import Settings
from stream_norm.text.masks import Masks

_TICK_SECONDS: Final = 2
_TICKS_A_REPORT: Final = 5
_HISTORY_SECONDS: Final = 30 * 60
_LISTED: Final = 15


class Monitor:
    def __init__(self, settings: Settings, pipeline: Pipeline, reloader: Reloader | None) -> None:
        self.counts = Counts()
        self.health = Health(settings.session_timeout)
        self._tally = Tally()
        self.metrics = Metrics(self.counts, self._tally, self.health, reloader)
        self._settings, self._pipeline, self._reloader = settings, pipeline, reloader
        self._history: deque[dict[str, float | None]] = deque(
            maxlen=_HISTORY_SECONDS // _TICK_SECONDS
        )
        explainer = Explainer(pipeline, settings.default_lang)
        self._server = WebServer(self.health, self.metrics, explainer, self._status)
        # A dead letter's cause may quote a handle or a link.
        self._masker = Normalizer(None, masks=Masks(emoticon=None))
        self._ticking: asyncio.Task[None] | None = None

    async def start(self) -> None:
        if self._settings.web_enabled:
            await self._server.start(self._settings.web_host, self._settings.web_port)
            self._pipeline.observer = self._tally.observe
        self._ticking = asyncio.create_task(self._tick())

    async def stop(self) -> None:
        self.counts.report()
        if self._ticking is not None:
            self._ticking.cancel()
        await self._server.stop()

    async def _tick(self) -> None:
        for tick in count(1):
            posts, started = self.counts.posts, time.monotonic()
            await asyncio.sleep(_TICK_SECONDS)
            seconds = time.monotonic() - started
            self._tally.allow_samples(seconds)
            rate = (self.counts.posts - posts) / seconds
            by_partition = self.health.lag
            lag = None if by_partition is None else sum(by_partition.values())
            self._history.append({"time": time.time(), "rate": round(rate, 1), "lag": lag})
            if tick % _TICKS_A_REPORT == 0:
                self.counts.report()

    def _status(self) -> dict[str, Any]:
        tally, reloader, counts = self._tally, self._reloader, self.counts
        tally.follow(self._pipeline.normalizers)
        versions = reloader.versions if reloader else {}
        return {
            "worker": f"{socket.gethostname()}:{os.getpid()}",
            "input_topic": self._settings.input_topic,
            "output_topic": self._settings.output_topic,
            "problem": self.health.why_not_ready(),
            "posts": counts.posts,
            "skips": counts.skips,
            "dead_letters": counts.dead_letters,
            "is_all_dead": counts.is_all_dead,
            "last_cause": self._masker.normalize(counts.last_cause).text,
            "reload_failures": reloader.failures if reloader else 0,
            "history": list(self._history),
            "lexicons": versions,
            "directions": {lang: text_direction(lang) for lang in versions},
            "unknown_rates": {
                lang: tally.unknown_by_language[lang] / words
                for lang, words in tally.words_by_language.items()
                if words
            },
            "edits": [[*edit, times] for edit, times in tally.edits.most_common(_LISTED)],
            "unknown_words": [
                [*word, times] for word, times in tally.unknown_words.most_common(_LISTED)
            ],
        }
