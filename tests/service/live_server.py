"""Jetstream's two protocols and Mastodon's streaming API on loopback, written from their docs."""

import asyncio
import threading
import time
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

import orjson
from aiohttp import web

from tests.local_kafka.launcher import HOST, free_port

FIRST, SECOND = "/subscribe", "/xrpc/network.bsky.jetstream.subscribeEvents"
STREAMING = "/api/v1/streaming"
POSTS = "app.bsky.feed.post"
TOKEN = "s3cret-token"
_TYPE = "network.bsky.jetstream.subscribeEvents#"


class Happening(NamedTuple):
    """`action` is create, delete, like or account."""

    action: str
    post: int
    text: str = "c u l8r"
    # By how many microseconds its time is before its turn.
    lateness: int = 0

    @property
    def did(self):
        return f"did:plc:author{self.post % 997}"

    @property
    def collection(self):
        return "app.bsky.feed.like" if self.action == "like" else POSTS


def _commit(happening):
    operation = "delete" if happening.action == "delete" else "create"
    commit = {"operation": operation, "collection": happening.collection}
    commit["rkey"] = str(happening.post)
    record = {"text": happening.text, "langs": ["en"], "createdAt": "2026-09-09T19:46:02.102Z"}
    return commit | ({} if operation == "delete" else {"record": record})


def _account(happening):
    return {"account": {"did": happening.did, "active": False, "status": "deactivated"}}


def first_frame(happening, seq, time_us):
    if happening.action == "account":
        return {"did": happening.did, "time_us": time_us, "kind": "account"} | _account(happening)
    return {
        "did": happening.did,
        "time_us": time_us,
        "kind": "commit",
        "commit": _commit(happening),
    }


def second_frame(happening, seq, time_us):
    stamp = datetime.fromtimestamp(time_us / 1e6, UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
    kind, fields = ("account", _account) if happening.action == "account" else ("commit", _commit)
    payload = {"$type": _TYPE + kind, "seq": seq, "did": happening.did, "time": stamp}
    return {"$type": "message", "payload": payload | fields(happening)}


def mastodon_frame(happening, seq, time_us):
    if happening.action == "delete":
        return {"stream": ["public"], "event": "delete", "payload": str(happening.post)}
    status = {"id": str(happening.post), "account": {"id": "9"}, "visibility": "public"}
    status |= {"language": "en", "content": f"<p>{happening.text}</p>"}
    return {"stream": ["public"], "event": "update", "payload": orjson.dumps(status).decode()}


class LiveServer:
    """An event's `seq` is its place in `events`, from 1. Those before `oldest` are forgotten."""

    def __init__(self):
        self.port = free_port()
        self.events = []
        self.oldest = self.sent = 0
        self.requests = []
        self.connections = []
        # Responses for the next requests, in place of the real ones.
        self.answers = []
        self.streaming_url = None
        self.closes_on_bad_token = False
        self._clock = 0
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        application = web.Application(middlewares=[self._record])
        routes = {FIRST: self._first, SECOND: self._second, STREAMING: self._mastodon}
        for path, handler in (routes | {"/api/v2/instance": self._instance}).items():
            application.router.add_get(path, handler)
        self._runner = web.AppRunner(application, shutdown_timeout=0.1, access_log=None)

    def __enter__(self):
        self._thread.start()
        self._call(self._runner.setup())
        self._call(web.TCPSite(self._runner, HOST, self.port).start())
        return self

    def __exit__(self, *_):
        self.drop()
        self._call(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def url(self, path="", scheme="ws"):
        return f"{scheme}://{HOST}:{self.port}{path}"

    def publish(self, happenings):
        """Bytes are sent as they are."""
        for happening in happenings:
            self._clock = max(self._clock + 1, time.time_ns() // 1000)
            self.events.append((happening, self._clock - getattr(happening, "lateness", 0)))

    def drop(self, how="reset"):
        """End each connection with a `reset`, a `close`, or Jetstream's `error`."""

        async def end():
            connections, self.connections = self.connections, []
            for socket, transport in connections:
                with suppress(OSError, TimeoutError):
                    async with asyncio.timeout(0.5):
                        if how == "error":
                            await socket.send_json({"$type": "error", "error": "ConsumerTooSlow"})
                        if how != "reset":
                            await socket.close()
                transport.abort()
            return len(connections)

        return self._call(end())

    def _call(self, work):
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    @web.middleware
    async def _record(self, request, handler):
        self.requests.append(request)
        return self.answers.pop(0) if self.answers else await handler(request)

    async def _first(self, request):
        cursor = int(request.query.get("cursor", 0))
        start = self.oldest if cursor else len(self.events)
        wanted = request.query.getall("wantedCollections", [])
        return await self._stream(request, first_frame, start, wanted, cursor)

    async def _second(self, request):
        if "wantedCollections" in request.query:
            return web.json_response({"error": "InvalidRequest"}, status=400)
        start = int(request.query.get("cursor", len(self.events) + 1)) - 1
        if start < self.oldest:
            return web.json_response({"error": "CursorTooOld"}, status=400)
        wanted = request.query.getall("collections", [])
        return await self._stream(request, second_frame, start, wanted)

    async def _instance(self, request):
        urls = {"streaming": self.streaming_url or self.url()}
        return web.json_response({"configuration": {"urls": urls}})

    async def _mastodon(self, request):
        if request.headers.get("Authorization") == f"Bearer {TOKEN}":
            return await self._stream(request, mastodon_frame, len(self.events), [])
        if not self.closes_on_bad_token:
            return web.json_response({"error": "Invalid access token"}, status=401)
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.close()
        return socket

    async def _stream(self, request, frame, start, wanted, earliest=0):
        socket = web.WebSocketResponse(autoping=False, timeout=0.1)
        await socket.prepare(request)
        connection = socket, request.transport
        self.connections.append(connection)
        sending = asyncio.create_task(self._send(socket, frame, start, wanted, earliest))
        # Any frame from the client ends the connection.
        await socket.receive()
        sending.cancel()
        self.connections = [one for one in self.connections if one is not connection]
        return socket

    async def _send(self, socket, frame, index, wanted, earliest):
        with suppress(OSError):
            while True:
                for happening, time_us in self.events[index : index + 200]:
                    index += 1
                    if time_us < earliest:
                        continue
                    if isinstance(happening, bytes):
                        await socket.send_frame(happening, web.WSMsgType.TEXT)
                    elif not wanted or happening.collection in wanted:
                        value = orjson.dumps(frame(happening, index, time_us))
                        await socket.send_frame(value, web.WSMsgType.TEXT)
                    self.sent = index
                await asyncio.sleep(0 if index < len(self.events) else 0.01)
