"""Explains texts for the page, without taking much time from the stream."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Final

from stream_norm.errors import BadInputError
from stream_norm.pipeline.pipeline import Pipeline
from stream_norm.service.monitoring.answers import answer

# Compiled code keeps the GIL, so a thread alone would not protect the stream from a long text.
LONGEST_TEXT: Final = 2000
# Resting this many times as long as it has worked leaves the stream nine tenths of the core.
_REST_FACTOR: Final = 9
_MOST_WAITING: Final = 8


class BusyError(Exception):
    """Too many texts are waiting."""


class Explainer:
    def __init__(self, pipeline: Pipeline, default_lang: str | None) -> None:
        self._pipeline = pipeline
        self._default_lang = default_lang
        self._thread = ThreadPoolExecutor(1, "explainer")
        self._turn = asyncio.Lock()
        self._waiting = 0
        self._rested_at = 0.0

    async def explain(self, text: str, lang: str | None) -> dict[str, Any]:
        if len(text) > LONGEST_TEXT:
            raise BadInputError(
                f"the text has {len(text):,} characters, and the page takes {LONGEST_TEXT:,}; "
                "use `stream-norm explain`"
            )
        if self._waiting >= _MOST_WAITING:
            raise BusyError("too many texts are waiting; try again in a moment")
        self._waiting += 1
        try:
            async with self._turn:
                await asyncio.sleep(self._rested_at - time.monotonic())
                return await asyncio.wrap_future(self._thread.submit(self._explain, text, lang))
        finally:
            self._waiting -= 1

    def _explain(self, text: str, tag: str | None) -> dict[str, Any]:
        started = time.thread_time()
        record = answer(text, tag, self._pipeline.normalizers, self._default_lang)
        self._rested_at = time.monotonic() + _REST_FACTOR * (time.thread_time() - started)
        return record
