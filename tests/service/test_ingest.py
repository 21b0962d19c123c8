"""`ingest` and `demo --live` as commands, against a local server."""

import random
import signal
import time

import orjson
import pytest

from tests.local_kafka.launcher import KafkaNode
from tests.service.harness import Harness, values, wait_for
from tests.service.ingest_process import IngestProcess
from tests.service.live_server import FIRST, SECOND, TOKEN, Happening, LiveServer


@pytest.fixture
def server():
    with LiveServer() as server:
        yield server


def start(harness, server, url, network="bluesky", options=(), **settings):
    log_file = harness.folder / f"ingest-{len(server.requests)}.log"
    ingest = IngestProcess(network, url, harness.settings | settings, log_file, options)
    harness.callback(lambda: (ingest.kill(), print(ingest.log)))
    harness.wait_for_log(ingest, "Connected to")
    return ingest


def posts(numbers):
    return [Happening("create", number) for number in numbers]


def wait_for_input(harness, count):
    return wait_for(lambda: len(found := harness.read(harness.input)) >= count and found)


def operations_by_key(messages):
    found = {}
    for message in messages:
        event = orjson.loads(message.value())
        found.setdefault(message.key(), []).append(
            (event.get("commit") or event["payload"])["operation"]
        )
    return found


@pytest.mark.parametrize("path", [FIRST, SECOND])
def test_drop_and_kill_lose_and_repeat_nothing(harness, server, path):
    ingest = start(harness, server, server.url(path))
    server.publish([*posts(range(100)), Happening("like", 0)])
    wait_for_input(harness, 100)
    server.drop()
    server.publish(posts(range(100, 200)))
    wait_for_input(harness, 200)
    ingest.kill()
    server.publish(Happening("delete", number) for number in range(200))
    ingest = start(harness, server, server.url(path))
    wait_for_input(harness, 400)
    assert ingest.stop() == 0
    found = operations_by_key(harness.read(harness.input))
    assert list(found.values()) == [["create", "delete"]] * 200
    assert "Stopped after 200 events" in ingest.log
    assert "Gap" not in ingest.log


@pytest.mark.any_broker
def test_post_and_delete_come_out_under_one_key_and_no_key_names_an_account(harness, server):
    harness.start_worker("stream_norm")
    ingest = start(harness, server, server.url(), max_message_bytes=10_000)
    too_large = Happening("create", 2, random.Random(0).randbytes(20_000).hex())
    server.publish([*posts([1]), b"\xff{", too_large, Happening("account", 1)])
    server.publish([Happening("delete", 1)])
    harness.wait_for_commit(4)
    post, delete = harness.read(harness.output)
    assert orjson.loads(post.value())["text"] == "see you later"
    assert orjson.loads(delete.value())["deleted"] is True
    assert post.key() == delete.key() == orjson.loads(post.value())["id"].encode()
    assert values(harness.read(harness.dead)) == [b"\xff{"]
    assert all(b"did" not in message.key() for message in harness.read(harness.input))
    harness.wait_for_log(ingest, f"a second; 4 events to {harness.input}, and 1 refused")
    assert "which is lost" in ingest.log


@pytest.mark.any_broker
def test_mastodon_is_read_from_its_streaming_host_and_a_gap_is_named(harness, server):
    token_file = harness.folder / "token"
    token_file.write_bytes(b"\xef\xbb\xbf%s \r\n" % TOKEN.encode())
    with LiveServer() as front:
        front.streaming_url = server.url()
        url, options = front.url("/explore", "http"), ["--tag", "#birds", "--local"]
        ingest = start(harness, server, url, "mastodon", options, mastodon_token_file=token_file)
        server.publish(posts([7]))
        wait_for_input(harness, 1)
        server.drop()
        harness.wait_for_log(ingest, "Gap: the posts and deletes from 20")
    server.publish([Happening("delete", 7)])
    events = [(one.key(), orjson.loads(one.value())["event"]) for one in wait_for_input(harness, 2)]
    assert events == [(b"7", "update"), (b"7", "delete")]
    assert dict(server.requests[0].query) == {"stream": "hashtag:local", "tag": "birds"}
    assert not any("Authorization" in request.headers for request in front.requests)
    assert ingest.stop() == 0
    assert TOKEN not in ingest.log


@pytest.mark.real_kafka
def test_socket_is_left_unread_while_kafka_is_held_or_away(harness, server):
    count, node = 20_000, KafkaNode(harness.folder / "kafka")
    with Harness(node.address, harness.folder, True) as own:
        with node:
            ingest = start(own, server, server.url(SECOND))
            server.publish(posts([0]))
            wait_for_input(own, 1)
            node.process.send_signal(signal.SIGSTOP)
            server.publish(Happening("create", number, "x" * 2000) for number in range(1, count))
            own.wait_for_log(ingest, "waiting for Kafka")
            assert server.sent < count * 3 / 4
            node.process.kill()
            time.sleep(1)
        with node:
            assert len({one.key() for one in wait_for_input(own, count)}) == count
            assert ingest.stop() == 0


@pytest.mark.any_broker
def test_wrong_address_is_named_in_one_line(harness, server):
    result = harness.run("ingest", "bluesky", "--url", server.url("/nothing"))
    assert result.returncode == 2
    assert b"gives no Bluesky stream (status 404" in result.stderr.splitlines()[-1]
    assert b"Traceback" not in result.stderr


@pytest.mark.any_broker
def test_live_demo_needs_no_broker_and_lets_no_escape_sequence_through(harness, server):
    server.publish([Happening("account", 1), Happening("delete", 1), b"{", *posts([1])])
    server.publish([Happening("create", 2, "\x1b[2J thx @bob"), *posts([3])])
    options = ["--live", "bluesky", "--url", server.url("?cursor=1"), "--limit", "2"]
    result = harness.run("demo", *options, broker="127.0.0.1:1")
    first, second = result.stdout.decode().strip().split("\n\n")
    assert first == "before  c u l8r\nafter   see you later"
    assert second.startswith(r"before  \u001b[2J thx @bob")
    assert second.endswith("thanks <user>")
    assert b"\x1b" not in result.stdout
    assert result.returncode == 0
