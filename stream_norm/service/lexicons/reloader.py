"""Keeps a worker's normalizers in step with the lexicon folder and the lexicon topic.

Loading happens in a thread. The swap happens on the event loop, which normalizes each step
without yielding, so one version serves a whole step.
"""

import asyncio
import logging
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Final

from stream_norm.errors import StreamNormError
from stream_norm.normalizer import Normalizer
from stream_norm.pipeline.local_lexicons import warn_of_misplaced_lists
from stream_norm.pipeline.normalizers import Normalizers
from stream_norm.service.errors import BrokerError, BrokerUnreachableError, MissingTopicError
from stream_norm.service.lexicons.folder import LocalLexicons, read_folder
from stream_norm.service.lexicons.presence import Presence
from stream_norm.service.lexicons.published import PublishedLexicons, read_published
from stream_norm.service.lexicons.serving import combined
from stream_norm.service.lexicons.topic import LexiconTopic, open_topic
from stream_norm.settings import Settings

_RETRY_SECONDS: Final = 1.0
# A deletion that was compacted away unseen shows only from the start.
_REREAD_SECONDS: Final = 300
_LEAVE_SECONDS: Final = 1.0

logger = logging.getLogger(__name__)


class Reloader:
    def __init__(self, settings: Settings, normalizers: Normalizers) -> None:
        self.failures = 0
        self._settings = settings
        self._normalizers = normalizers
        self._serving: dict[str, Normalizer] = {}
        self._local = LocalLexicons({}, [], [])
        self._published = PublishedLexicons()
        # From a topic that has since been deleted. They serve until the new one replaces them.
        self._orphans = PublishedLexicons()
        self._last_topic: LexiconTopic | None = None
        self._presence = Presence(settings.group)
        # One thread, so that each pack reuses the memory that the last one gave back.
        self._loader = ThreadPoolExecutor(1, "lexicons")
        self._swapping = asyncio.Lock()
        self._hangup = asyncio.Event()
        self._caught_up = asyncio.Event()
        self._tasks: list[asyncio.Task[None]] = []

    @property
    def versions(self) -> dict[str, str]:
        return {lang: one.version for lang, one in self._serving.items() if one.version}

    def start(self) -> None:
        """Serve the folder and the shipped packs. With no last good version, a bad file raises."""
        asyncio.get_running_loop().add_signal_handler(signal.SIGHUP, self._hangup.set)
        self._local = read_folder(self._settings.lexicon_dir, self._local)
        if self._local.problems:
            raise StreamNormError("; ".join(self._local.problems))
        self._serve(self._build(self._local, self._published))
        self._tasks.append(asyncio.create_task(self._follow_folder()))

    async def catch_up(self) -> None:
        """Return once what the topic holds is in service, and go on following it."""
        if self._settings.lexicon_topic:
            self._tasks.append(asyncio.create_task(self._follow_topic()))
            await self._caught_up.wait()

    async def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _follow_folder(self) -> None:
        while await self._hangup.wait():
            self._hangup.clear()
            try:
                await self._reload_folder()
            except Exception as error:
                self._report(f"cannot reload the lexicon folder: {error!r}")

    async def _reload_folder(self) -> None:
        folder = self._settings.lexicon_dir
        reading = self._loader.submit(read_folder, folder, self._local)
        self._local = await asyncio.wrap_future(reading)
        await self._swap()
        for problem in self._local.problems:
            self._report(problem)
        warn_of_misplaced_lists(folder)
        logger.info("SIGHUP: read %s", folder or "no lexicon folder, since lexicon_dir is not set")

    async def _follow_topic(self) -> None:
        refused = False
        last_failure = ""
        while True:
            opened = False
            try:
                async with open_topic(self._settings, create=not refused) as topic:
                    opened, refused, last_failure = True, False, ""
                    await self._adopt(topic)
                    await self._follow(topic)
            except MissingTopicError as error:
                if not opened:
                    if not refused:
                        logger.warning("Serving without the lexicon topic: %s", error)
                    refused = True
                    self._caught_up.set()
            except BrokerUnreachableError as error:
                if not last_failure:
                    logger.warning("Waiting for the lexicon topic: %s", error)
                last_failure = "an outage"
            except Exception as error:
                if str(error) != last_failure:
                    self._report(f"cannot follow the lexicon topic, and will try again: {error}")
                last_failure = str(error)
            await asyncio.sleep(_RETRY_SECONDS)

    async def _adopt(self, topic: LexiconTopic) -> None:
        last, self._last_topic = self._last_topic, topic
        is_new = last is None or not topic.continues(last)
        if is_new:
            self._orphans = self._published.over(self._orphans)
        await self._take(topic)
        if is_new:
            for problem in self._orphan_problems():
                self._report(problem)
            await topic.warn_unless_compacted()

    def _orphan_problems(self) -> list[str]:
        if not (kept := self._orphans.describe()):
            return []
        return [
            f"{self._settings.lexicon_topic} was deleted, and this worker still serves {kept}; "
            "publish them again, since a worker that starts will lack them"
        ]

    async def _follow(self, topic: LexiconTopic) -> None:
        reread_at = time.monotonic() + _REREAD_SECONDS
        self._caught_up.set()
        try:
            while time.monotonic() < reread_at:
                problems = [*self._local.problems, *self._published.problems.values()]
                problems += self._orphan_problems()
                await self._presence.report(topic, self.versions, problems)
                if await topic.poll():
                    await self._take(topic)
        except asyncio.CancelledError:
            with suppress(BrokerError, TimeoutError):
                await asyncio.wait_for(self._presence.leave(topic), _LEAVE_SECONDS)
            raise

    async def _take(self, topic: LexiconTopic) -> None:
        known = self._published.problems
        self._published = await read_published(topic, self._published, self._loader)
        self._orphans = self._orphans.without(self._published)
        await self._swap()
        for key, problem in self._published.problems.items():
            if known.get(key) != problem:
                self._report(problem)

    async def _swap(self) -> None:
        async with self._swapping:
            published = self._published.over(self._orphans)
            building = self._loader.submit(self._build, self._local, published)
            self._serve(await asyncio.wrap_future(building))

    def _build(self, local: LocalLexicons, published: PublishedLexicons) -> dict[str, Normalizer]:
        return combined(self._settings, local, published, self._serving)

    def _serve(self, normalizers: dict[str, Normalizer]) -> None:
        before = self.versions
        self._serving = normalizers
        self._normalizers.replace(normalizers)
        if self.versions != before:
            logger.info("Serving %s", ", ".join(sorted(self.versions.values())))

    def _report(self, problem: str) -> None:
        self.failures += 1
        logger.error("Keeping the last good lexicon: %s", problem)
