"""Mastodon's streaming API. It has no way to ask for what was missed."""

import time
from http import HTTPStatus
from typing import Any, Final

import aiohttp
from yarl import URL

from stream_norm.errors import SettingsError
from stream_norm.feeds.field_paths import value_at
from stream_norm.kafka_settings import LOOPBACK_HOSTS
from stream_norm.service.errors import StreamError
from stream_norm.service.ingest.connection import (
    InterruptionError,
    RefusalError,
    Stream,
    as_object,
    socket_url,
)
from stream_norm.service.ingest.gaps import report_gap

_PATH: Final = "/api/v1/streaming"
_NOT_ADMITTED: Final = (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN)
# A server may answer a bad token by closing the connection, with no word.
_MOST_SILENT_ENDS: Final = 3


class Timeline(Stream):
    """A public timeline, or with `tag` a hashtag's. `url` is the server's or its stream's."""

    network = "Mastodon"

    def __init__(self, url: str, token: str | None, tag: str | None, *, local: bool) -> None:
        address = socket_url(url)
        if "access_token" in address.query:
            raise SettingsError("--url holds a token; put it in STREAM_NORM_MASTODON_TOKEN instead")
        super().__init__(address)
        name = ("hashtag" if tag else "public") + (":local" if local else "")
        chosen = {"stream": name} | ({"tag": tag.removeprefix("#")} if tag else {})
        self._query = chosen if tag or local else chosen | dict(address.query)
        # The others are an account's own, and hold what was not written for the public.
        if self._query["stream"].partition(":")[0] not in ("public", "hashtag"):
            raise SettingsError("--url names a stream that is neither public nor a hashtag's")
        self._must_ask = not url.strip().startswith(("ws:", "wss:")) and _PATH not in address.path
        if token := (token or "").strip().removeprefix("Bearer "):
            if not (token.isascii() and token.isprintable()):
                raise SettingsError("mastodon_token must be one line of ASCII")
            self.headers["Authorization"] = f"Bearer {token}"
        self._check_protection(address)
        self._is_connected = self._has_worked = False
        self._silent_ends = 0
        self._heard_at = 0.0

    async def address(self, session: aiohttp.ClientSession) -> URL:
        host = await self._streaming_host(session) if self._must_ask else self.url
        self._check_protection(host)
        return host.with_path(host.path if _PATH in host.path else _PATH).with_query(self._query)

    async def _streaming_host(self, session: aiohttp.ClientSession) -> URL:
        """Large servers stream from a host of their own."""
        web = self.url.with_scheme(self.url.scheme.replace("ws", "http"))
        try:
            async with session.get(web.with_path("/api/v2/instance")) as response:
                instance = as_object(await response.read())
        except RefusalError as refusal:
            if refusal.status not in (HTTPStatus.NOT_FOUND, *_NOT_ADMITTED):
                raise
            instance = {}
        named = value_at(instance, "configuration.urls.streaming")
        try:
            return socket_url(str(named)) if named else self.url
        except SettingsError:
            raise StreamError(f"{self.url.host} names {named!r} as its streaming host") from None

    def _check_protection(self, address: URL) -> None:
        if self.headers and address.scheme != "wss" and address.host not in LOOPBACK_HOSTS:
            raise StreamError(f"{address.host} would get the token without TLS; use https or wss")

    def note_connection(self) -> None:
        super().note_connection()
        if self._has_worked:
            report_gap(self._heard_at, time.time(), "Mastodon sends nothing twice")
        self._is_connected, self._heard_at = True, time.time()

    def note_end(self, cause: Exception, *, was_sound: bool) -> None:
        self._has_worked |= was_sound
        self._silent_ends += self._is_connected and not self._has_worked
        self._is_connected = False
        is_refused = isinstance(cause, RefusalError) and cause.status in _NOT_ADMITTED
        if is_refused or self._silent_ends == _MOST_SILENT_ENDS:
            need = "does not take this token" if self.headers else "wants a token"
            raise StreamError(
                f"{self.url.host} {need} ({cause}); set STREAM_NORM_MASTODON_TOKEN to that of "
                "an account on it, with the scope read:statuses"
            )
        super().note_end(cause, was_sound=was_sound)

    def take(self, frame: dict[str, Any]) -> bool:
        if "error" in frame and "event" not in frame:
            if frame.get("status") in _NOT_ADMITTED:
                raise RefusalError(frame["status"], str(frame["error"]))
            raise InterruptionError(f"the server says {frame['error']!r}")
        self.progress += 1
        self._heard_at = time.time()
        return True
