"""Bluesky's Jetstream, in both of its protocols. Either can be taken up where it was left."""

import logging
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, Final, NamedTuple

import aiohttp
from yarl import URL

from stream_norm.feeds.items import object_at
from stream_norm.service.ingest.connection import InterruptionError, Stream, socket_url
from stream_norm.service.ingest.gaps import report_gap

_POSTS: Final = "app.bsky.feed.post"
_TOO_OLD: Final = "CursorTooOld"
# In a capture of the first protocol, over a quarter of the events came after a later one, by up to
# 32 ms. So the latest time that has come does not mean that all before it has.
_OVERLAP_MICROSECONDS: Final = 5_000_000
_LATEST_MICROSECONDS: Final = datetime(9999, 1, 1, tzinfo=UTC).timestamp() * 1e6

logger = logging.getLogger(__name__)


class Position(NamedTuple):
    """How far a stream has come. Only the second protocol has `seq`, which holds on one host."""

    host: str
    seq: int | None
    time_us: int
    is_out_of_order: bool = False


class Jetstream(Stream):
    """The URL's path tells the protocol. Its own parameters are kept."""

    network = "Bluesky"

    def __init__(self, url: str) -> None:
        address = socket_url(url).without_query_params("compress")
        if address.path == "/":
            address = address.with_path("/subscribe", keep_query=True)
        self._has_seq = "/xrpc/" in address.path
        wanted = "collections" if self._has_seq else "wantedCollections"
        super().__init__(
            address if wanted in address.query else address.extend_query({wanted: _POSTS})
        )
        self._host = address.host or ""
        self.position: Position | None = None
        self._is_first_event = False
        self._was_cursor_refused = False

    async def address(self, session: aiohttp.ClientSession) -> URL:
        if (cursor := self._cursor()) is not None:
            return self.url.update_query(cursor=cursor)
        if self.position is None and not self._was_cursor_refused:
            return self.url
        return self.url.without_query_params("cursor")

    def _cursor(self) -> int | None:
        """One from which the last event comes again, which shows that nothing is missing."""
        if (position := self.position) is None or self._was_cursor_refused:
            return None
        if self._has_seq:
            return position.seq if position.host == self._host else None
        # Each server stamps an event with its own time.
        is_exact = (position.host, position.seq) == (self._host, None)
        is_exact &= not position.is_out_of_order
        return position.time_us - (1 if is_exact else _OVERLAP_MICROSECONDS)

    def note_connection(self) -> None:
        super().note_connection()
        self._is_first_event = True

    def note_end(self, cause: Exception, *, was_sound: bool) -> None:
        if _TOO_OLD in str(cause) and not self._was_cursor_refused:
            self._was_cursor_refused = True
        else:
            super().note_end(cause, was_sound=was_sound)

    def take(self, frame: dict[str, Any]) -> bool:
        if frame.get("$type") == "error":
            raise InterruptionError(f"the server says {frame.get('error')!r}")
        payload = object_at(frame, "payload")
        if str(payload.get("$type")).endswith("#info"):
            logger.warning(
                "%s says %r: %r", self._host, payload.get("name"), payload.get("message")
            )
            return False
        if (found := self._position_of(frame)) is not None:
            if self._is_first_event:
                self._begin_at(found)
            self._advance(found)
        return True

    def order_of(self, frame: dict[str, Any]) -> int:
        """A number that is greater for a later event."""
        found = self._position_of(frame)
        return 0 if found is None else found.seq or found.time_us

    def _position_of(self, frame: dict[str, Any]) -> Position | None:
        payload = object_at(frame, "payload")
        if type(seq := payload.get("seq")) is int:
            time_us = self.position.time_us if self.position else 0
            with suppress(TypeError, ValueError, OverflowError):
                time_us = round(datetime.fromisoformat(payload.get("time", "")).timestamp() * 1e6)
            return Position(self._host, seq, time_us)
        if type(stamp := frame.get("time_us")) is int and 0 < stamp < _LATEST_MICROSECONDS:
            return Position(self._host, None, stamp)
        return None

    def _begin_at(self, first: Position) -> None:
        last, is_resumed = self.position, self._cursor() is not None
        if last is not None and (not is_resumed or _is_beyond(first, last)):
            why = f"{self._host} does not go back so far"
            if not is_resumed and not self._was_cursor_refused:
                why = "the last position is of another server or protocol"
            report_gap(last.time_us / 1e6, first.time_us / 1e6, why)
            self.position = None
        self._is_first_event = self._was_cursor_refused = False

    def _advance(self, found: Position) -> None:
        last = self.position
        if last is None or (found.seq is None) != (last.seq is None):
            self.position = found
        elif found.seq is not None:
            if found.seq > (last.seq or 0):
                self.position = found
        elif found.time_us > last.time_us:
            self.position = Position(self._host, None, found.time_us, last.is_out_of_order)
        elif found.time_us < last.time_us:
            self.position = last._replace(is_out_of_order=True)
        self.progress += self.position != last


def _is_beyond(first: Position, last: Position) -> bool:
    """The first protocol moves a cursor up in silence, if it is too old."""
    if first.seq is not None and last.seq is not None:
        return first.seq > last.seq + 1
    return first.time_us > last.time_us
