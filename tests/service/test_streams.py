"""The live protocols, against a local server and with no broker."""

import asyncio
import random
import time
from contextlib import aclosing, asynccontextmanager

import aiohttp
import orjson
import pytest
from aiohttp import web

from stream_norm.errors import SettingsError, StreamNormError
from stream_norm.service.clients.publisher import Event
from stream_norm.service.errors import StreamError
from stream_norm.service.ingest import connection
from stream_norm.service.ingest.bluesky import Jetstream, Position
from stream_norm.service.ingest.connection import follow, socket_url
from stream_norm.service.ingest.mastodon import Timeline
from stream_norm.service.ingest.repeats import RecentEvents
from tests.local_kafka.launcher import HOST, free_port
from tests.service.harness import PATIENCE_SECONDS
from tests.service.live_server import FIRST, SECOND, STREAMING, TOKEN, Happening, LiveServer

pytestmark = pytest.mark.any_broker
BOTH = pytest.mark.parametrize("path", [FIRST, SECOND])


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(connection, "_FIRST_RETRY_SECONDS", 0.01)
    with LiveServer() as server:
        yield server


async def until(condition):
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not condition():
            await asyncio.sleep(0.005)


@asynccontextmanager
async def reading(stream, server):
    """Give the numbers of the posts that have come, once the stream is connected."""
    numbers = []

    async def read():
        async with aclosing(follow(stream)) as events:
            async for value in events:
                event = orjson.loads(value)
                numbers.append(int((event.get("commit") or event["payload"])["rkey"]))

    await until(lambda: not server.connections)
    async with asyncio.TaskGroup() as tasks:
        task = tasks.create_task(read())
        await until(lambda: server.connections)
        yield numbers
        task.cancel()


async def read_one(stream, server, post):
    async with reading(stream, server) as numbers:
        server.publish([post])
        await until(lambda: post.post in numbers)
    return numbers


async def first_event(stream, **options):
    async with aclosing(follow(stream, **options)) as events, asyncio.timeout(PATIENCE_SECONDS):
        return await anext(events)


@BOTH
@pytest.mark.parametrize("how", ["reset", "close", "error"])
async def test_each_end_of_a_connection_leaves_no_gap(server, caplog, path, how):
    async with reading(Jetstream(server.url(path)), server) as numbers:
        for number in range(3):
            server.publish([Happening("like", 9), Happening("create", number)])
            await until(lambda number=number: number in numbers)
            await asyncio.to_thread(server.drop, how)
    assert list(dict.fromkeys(numbers)) == [0, 1, 2]
    assert "Gap" not in caplog.text


async def test_event_with_an_earlier_time_is_not_lost_to_a_drop(server):
    stream = Jetstream(server.url())
    async with reading(stream, server) as numbers:
        server.publish([Happening("create", 1), Happening("create", 2, lateness=30_000)])
        await until(lambda: 2 in numbers)
    server.publish([Happening("create", 3, lateness=4_000_000)])
    assert 3 in await read_one(stream, server, Happening("create", 4))


@BOTH
async def test_gap_that_the_server_cannot_fill_is_named_once(server, caplog, path):
    stream = Jetstream(server.url(path))
    await read_one(stream, server, Happening("create", 1))
    await until(lambda: not server.connections)
    server.publish([Happening("create", 2)])
    server.oldest = 2
    assert await read_one(stream, server, Happening("create", 3)) == [3]
    assert await read_one(stream, server, Happening("create", 4)) == [3, 4]
    assert caplog.text.count("Gap: ") == caplog.text.count("does not go back so far") == 1


@pytest.mark.parametrize(("path", "expected"), [(FIRST, [1, 2]), (SECOND, [2])])
async def test_of_another_servers_position_only_the_time_is_used(server, caplog, path, expected):
    stream = Jetstream(server.url(path))
    server.publish([Happening("create", 1)])
    stream.position = Position("other.example", 1, time.time_ns() // 1000)
    assert await read_one(stream, server, Happening("create", 2)) == expected
    assert ("of another server" in caplog.text) == (path == SECOND)


async def test_notice_is_logged_and_is_no_event(server, caplog):
    notice = {"$type": "network.bsky.jetstream.subscribeEvents#info", "name": "Soon"}
    server.publish([orjson.dumps({"$type": "message", "payload": notice}), b"[]"])
    assert await first_event(Jetstream(server.url(f"{SECOND}?cursor=1"))) == b"[]"
    assert "says 'Soon'" in caplog.text


async def test_silent_connection_is_made_anew(server, monkeypatch):
    monkeypatch.setattr(connection, "_SILENT_SECONDS", 0.05)
    async with reading(Jetstream(server.url()), server):
        await until(lambda: len(server.requests) > 1)
    assert server.requests[1].path == FIRST


async def test_waits_grow_and_follow_what_the_server_asks(server, monkeypatch):
    waits, real_sleep = [], asyncio.sleep
    loop = asyncio.get_running_loop()

    async def sleep(seconds):
        is_ours = asyncio.get_running_loop() is loop
        waits.extend([seconds] * is_ours)
        await real_sleep(0 if is_ours else seconds)

    monkeypatch.setattr(asyncio, "sleep", sleep)
    server.answers += [web.Response(status=503) for _ in range(15)]
    server.answers.append(web.Response(status=429, headers={"Retry-After": "120"}))
    server.publish([b"{}"])
    await first_event(Jetstream(server.url("?cursor=1")))
    assert waits[:11] == sorted(waits[:11])
    assert 15 <= waits[14] <= 30
    assert waits[15] == 120


async def test_server_that_is_not_there_ends_a_preview(server):
    with pytest.raises(StreamError, match=f"no Bluesky stream from {HOST}"):
        await first_event(Jetstream(f"ws://{HOST}:{free_port()}"), most_failures=2)


async def test_web_page_is_no_stream(server):
    server.answers.append(web.Response(text="Welcome"))
    with pytest.raises(StreamError, match="status 200, and no WebSocket"):
        await first_event(Jetstream(server.url()))


@pytest.mark.parametrize("closes", [False, True])
@pytest.mark.parametrize(("token", "cause"), [(None, "wants a token"), ("old", "does not take")])
async def test_mastodon_that_refuses_the_token_is_not_asked_for_ever(server, closes, token, cause):
    server.closes_on_bad_token = closes
    with pytest.raises(StreamError, match=cause):
        await first_event(Timeline(server.url(scheme="http"), token, None, local=False))
    assert server.requests[-1].path_qs == f"{STREAMING}?stream=public"


async def test_token_goes_to_no_streaming_host_without_tls(server):
    server.streaming_url = "ws://streaming.invalid"
    stream = Timeline(server.url(scheme="http"), TOKEN, None, local=False)
    async with aiohttp.ClientSession() as session:
        with pytest.raises(StreamError, match="without TLS"):
            await stream.address(session)


@pytest.mark.parametrize(
    ("url", "token", "cause"),
    [
        ("http://mastodon.invalid", TOKEN, "without TLS"),
        (f"wss://mastodon.invalid{STREAMING}?stream=user", TOKEN, "neither public"),
        (f"wss://mastodon.invalid{STREAMING}?access_token={TOKEN}", None, "holds a token"),
        ("mastodon.invalid", f"{TOKEN}\nmore", "one line"),
        (f"https://me:{TOKEN}@mastodon.invalid", None, "no login"),
    ],
)
def test_unsafe_use_of_a_token_is_refused_without_quoting_it(url, token, cause):
    with pytest.raises(StreamNormError, match=cause) as refusal:
        Timeline(url, token, None, local=False)
    assert TOKEN not in str(refusal.value)


@pytest.mark.parametrize("text", ["a.invalid", " https://a.invalid ", "WSS://a.invalid#top"])
def test_address_may_be_typed_in_any_usual_way(text):
    assert str(socket_url(text)) == "wss://a.invalid"


@pytest.mark.parametrize(
    "text", ["", "ftp://a.invalid", "wss://", "a b", "a..b", "ws://a.invalid:x"]
)
def test_address_that_is_none_is_refused(text):
    with pytest.raises(SettingsError, match="--url must be"):
        socket_url(text)


@pytest.mark.parametrize("seed", range(20))
def test_no_repeat_overtakes_a_later_event_of_its_key(seed):
    """The memory starts with only the end of what was written, as after a crash."""
    chance = random.Random(seed)
    events = [Event(b"%d" % chance.randrange(8), b"%d" % order) for order in range(60)]
    written, recent = events[:30], RecentEvents()
    for order in range(chance.randrange(30), 30):
        recent.add(events[order], order)
    for end in (chance.randrange(60), 60):
        written += [events[at] for at in range(end) if recent.add(events[at], at)]
    assert {one.key: one for one in written} == {one.key: one for one in events}
    assert not any(recent.add(event, order) for order, event in enumerate(events))
