"""Follows a WebSocket for as long as it is wanted, and connects again whenever it ends."""

import asyncio
import logging
import random
import time
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from http import HTTPStatus
from typing import Any

import aiohttp
from yarl import URL

from stream_norm.errors import BadInputError, SettingsError
from stream_norm.feeds.parsing import parse
from stream_norm.service.errors import StreamError

_FIRST_RETRY_SECONDS = 0.25
_LONGEST_RETRY_SECONDS = 30.0
_LONGEST_ASKED_SECONDS = 900
_CONNECT_SECONDS = 15
# Servers that have nothing to say send a ping twice a minute.
_SILENT_SECONDS = 90
# A connection that lasts this long was sound, even if it brought nothing.
_SOUND_SECONDS = 10
# Far more than Kafka takes. A frame that is over it ends each connection that comes to it.
_LARGEST_FRAME = 2**27
_QUOTED_BYTES = 300
_BUSY = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)
_SOCKET_SCHEMES = {"http": "ws", "https": "wss", "ws": "ws", "wss": "wss"}

logger = logging.getLogger(__name__)


class InterruptionError(Exception):
    """The connection is over, and another may do better."""


class RefusalError(InterruptionError):
    """The server has answered a request with a status of 400 or more."""

    def __init__(self, status: int, body: str, wait: int = 0) -> None:
        super().__init__(f"status {status}, {body!r}" if body else f"status {status}")
        self.status, self.body, self.wait = status, body, wait


class Stream(ABC):
    """One network's protocol. `progress` grows with each event that is no repeat."""

    network: str

    def __init__(self, url: URL) -> None:
        self.url = url
        self.headers: dict[str, str] = {}
        self.progress = 0
        self.has_connected = False

    @abstractmethod
    async def address(self, session: aiohttp.ClientSession) -> URL:
        """Where the next connection goes."""

    @abstractmethod
    def take(self, frame: dict[str, Any]) -> bool:
        """Say whether the frame is an event. Raise if it ends the connection."""

    def note_connection(self) -> None:
        self.has_connected = True

    def note_end(self, cause: Exception, *, was_sound: bool) -> None:
        """Raise `StreamError` if another try is of no use."""
        is_wrong = (
            isinstance(cause, RefusalError) and cause.status < 500 and cause.status not in _BUSY
        )
        is_no_socket = isinstance(cause, aiohttp.WSServerHandshakeError)
        # Later on, it is more likely to be a gateway's passing trouble.
        if (is_wrong or is_no_socket) and not self.has_connected:
            raise StreamError(
                f"{self.url.host} gives no {self.network} stream ({_describe(cause)}); check --url"
            )


def socket_url(text: str) -> URL:
    """A server's address, as it is typed or copied from a browser, as that of a WebSocket."""
    text = text.strip()
    with suppress(ValueError, KeyError):
        url = URL(text if "://" in text else f"wss://{text}")
        host = (url.host or "").encode("idna")
        if host and b" " not in host and not url.user and not url.password:
            return url.with_scheme(_SOCKET_SCHEMES[url.scheme]).with_fragment(None)
    raise SettingsError("--url must be like wss://host/path or https://host, with no login in it")


def as_object(value: bytes) -> dict[str, Any]:
    """An empty object for what is none."""
    with suppress(BadInputError):
        if isinstance(parsed := parse(value), dict):
            return parsed
    return {}


async def follow(stream: Stream, *, most_failures: int | None = None) -> AsyncGenerator[bytes]:
    """Yield each event as it was sent. The socket is read only while the next one is awaited."""
    failures, delay = 0, _FIRST_RETRY_SECONDS
    timeout = aiohttp.ClientTimeout(total=_CONNECT_SECONDS)
    async with aiohttp.ClientSession(timeout=timeout, raise_for_status=_check_status) as session:
        while True:
            progress, opened_at = stream.progress, None
            try:
                async with await _connect(stream, session) as socket:
                    opened_at = time.monotonic()
                    async with aclosing(_events(stream, socket)) as events:
                        async for event in events:
                            yield event
            except (InterruptionError, aiohttp.ClientError, OSError) as cause:
                has_lasted = opened_at is not None and time.monotonic() - opened_at > _SOUND_SECONDS
                if was_sound := has_lasted or stream.progress != progress:
                    failures, delay = 0, _FIRST_RETRY_SECONDS
                stream.note_end(cause, was_sound=was_sound)
                failures += 1
                problem = f"{stream.url.host}: {_describe(cause)}"
                if failures == most_failures:
                    raise StreamError(f"no {stream.network} stream from {problem}") from cause
                # At random, or all of a server's clients would come back together.
                wait = max(random.uniform(delay / 2, delay), getattr(cause, "wait", 0))
                logger.warning("%s. Trying again in %.1f s", problem, wait)
            await asyncio.sleep(wait)
            delay = min(2 * delay, _LONGEST_RETRY_SECONDS)


async def _connect(
    stream: Stream, session: aiohttp.ClientSession
) -> "aiohttp.ClientWebSocketResponse[Any]":
    """It sends no ping, since Jetstream ends a connection on any frame from its client."""
    address = await stream.address(session)
    socket = await session.ws_connect(
        address,
        headers=stream.headers,
        timeout=aiohttp.ClientWSTimeout(ws_receive=_SILENT_SECONDS, ws_close=1),
        max_msg_size=_LARGEST_FRAME,
        decode_text=False,
    )
    logger.info("Connected to %s", address.with_query(None))
    stream.note_connection()
    return socket


async def _events(
    stream: Stream, socket: "aiohttp.ClientWebSocketResponse[Any]"
) -> AsyncGenerator[bytes]:
    async for message in socket:
        if message.type is aiohttp.WSMsgType.ERROR:
            raise InterruptionError(f"the connection broke ({message.data})")
        if message.data and stream.take(as_object(message.data)):
            yield message.data
    raise InterruptionError("the connection was closed")


async def _check_status(response: aiohttp.ClientResponse) -> None:
    """aiohttp's own error lacks the body, which holds the cause."""
    if not response.ok:
        async with response:
            body = await response.content.read(_QUOTED_BYTES)
        asked = response.headers.get("Retry-After", "")
        wait = min(int(asked), _LONGEST_ASKED_SECONDS) if asked.isdecimal() else 0
        raise RefusalError(response.status, body.decode(errors="replace").strip(), wait)


def _describe(cause: Exception) -> str:
    if isinstance(cause, aiohttp.WSServerHandshakeError):
        return f"status {cause.status}, and no WebSocket"
    return "no answer" if isinstance(cause, TimeoutError) else str(cause)
