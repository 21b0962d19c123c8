"""Reads a stream and writes it to Kafka side by side, until a signal or an error ends it."""

import asyncio
import logging
import signal
import time
from contextlib import AsyncExitStack, aclosing
from hashlib import sha256

from stream_norm.pipeline.pipeline import Pipeline
from stream_norm.service.clients.file_events import event_key
from stream_norm.service.clients.publisher import Event
from stream_norm.service.errors import BrokerError
from stream_norm.service.ingest.backlog import Backlog
from stream_norm.service.ingest.bluesky import Jetstream
from stream_norm.service.ingest.checkpoint import open_checkpoint
from stream_norm.service.ingest.connection import Stream, follow
from stream_norm.service.ingest.resumption import Resumption
from stream_norm.service.ingest.writer import Writer
from stream_norm.settings import Settings

_REPORT_SECONDS = 5
# Orchestrators commonly send SIGKILL 10 seconds after SIGTERM.
_STOP_SECONDS = 6

logger = logging.getLogger(__name__)


async def run_ingest(stream: Stream, settings: Settings) -> None:
    async with AsyncExitStack() as stack:
        writer = await stack.enter_async_context(aclosing(Writer(settings)))
        await writer.connect()
        resumption = None
        if isinstance(stream, Jetstream):
            resumption = Resumption(
                stream, await stack.enter_async_context(open_checkpoint(settings))
            )
            await resumption.restore(settings)
        await _Ingest(stream, writer, resumption, settings).run()


class _Ingest:
    def __init__(
        self, stream: Stream, writer: Writer, resumption: Resumption | None, settings: Settings
    ) -> None:
        self._stream, self._writer, self._resumption = stream, writer, resumption
        self._settings, self._pipeline = settings, Pipeline(settings)
        self._backlog = Backlog()

    async def run(self) -> None:
        """What has been read is written before it returns, or raises the stream's error."""
        reading, writing, reporting = map(
            asyncio.create_task, (self._read(), self._write(), self._report())
        )
        for stopping in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(stopping, reading.cancel)
        await asyncio.wait([reading, writing], return_when=asyncio.FIRST_COMPLETED)
        reading.cancel()
        reporting.cancel()
        self._backlog.close()
        try:
            await asyncio.wait_for(writing, _STOP_SECONDS)
        except TimeoutError:
            fate = "the next run reads them again" if self._resumption else "they are lost"
            raise BrokerError(f"Kafka did not take the last events in time; {fate}") from None
        finally:
            logger.info("Stopped after %s", self._totals())
            await asyncio.wait([reading])
        if not reading.cancelled():
            reading.result()

    async def _read(self) -> None:
        async with aclosing(follow(self._stream)) as values:
            async for value in values:
                # The output keeps the key, which must therefore not name an account.
                key = event_key(value, self._pipeline) or sha256(value).hexdigest()[:32].encode()
                event = Event(key, value)
                if self._resumption is None:
                    await self._backlog.put(event, None)
                elif await self._resumption.admit(event):
                    await self._backlog.put(event, self._resumption.position)

    async def _write(self) -> None:
        while True:
            events, position = await self._backlog.take()
            if not events:
                break
            await self._writer.write(events)
            if self._resumption:
                await self._resumption.checkpoint.advance(position, len(events))
            await asyncio.sleep(self._settings.batch_wait)
        if self._resumption:
            await self._resumption.checkpoint.save()

    async def _report(self) -> None:
        while True:
            written, started = self._writer.written, time.monotonic()
            await asyncio.sleep(_REPORT_SECONDS)
            rate = (self._writer.written - written) / (time.monotonic() - started)
            notes = [f"{rate:,.0f} a second", self._totals()]
            if self._resumption and (position := self._resumption.checkpoint.saved):
                notes.append(f"{max(0, time.time() - position.time_us / 1e6):,.0f} s behind")
            if (self._writer.busy_since or time.monotonic()) < started:
                notes.append("waiting for Kafka")
            logger.info("%s", "; ".join(notes))

    def _totals(self) -> str:
        refused = f", and {self._writer.refused:,} refused" if self._writer.refused else ""
        return f"{self._writer.written:,} events to {self._settings.input_topic}{refused}"
