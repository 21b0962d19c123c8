"""The events between the socket and Kafka. When it is full, the socket is left unread."""

import asyncio

from stream_norm.service.clients.publisher import Event
from stream_norm.service.ingest.bluesky import Position

# Half a minute of Bluesky, and few enough for a crash's last batches to be found in Kafka.
MOST_EVENTS = 2000
_MOST_BYTES = 8_000_000


class Backlog:
    """For one task that puts and one that takes."""

    def __init__(self) -> None:
        self.events: list[Event] = []
        self._position: Position | None = None
        self._bytes = 0
        self._is_closed = False
        self._filled, self._emptied = asyncio.Event(), asyncio.Event()

    async def put(self, event: Event, position: Position | None) -> None:
        """`position` is the stream's once it has given this event."""
        self.events.append(event)
        self._position = position
        self._bytes += len(event.value)
        self._filled.set()
        if len(self.events) >= MOST_EVENTS or self._bytes >= _MOST_BYTES:
            self._emptied.clear()
            await self._emptied.wait()

    async def take(self) -> tuple[list[Event], Position | None]:
        """All that is there. No events means that it is closed."""
        if not self._is_closed:
            await self._filled.wait()
        events, self.events, self._bytes = self.events, [], 0
        self._filled.clear()
        self._emptied.set()
        return events, self._position

    def close(self) -> None:
        self._is_closed = True
        self._filled.set()
