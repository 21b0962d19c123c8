"""Metrics, probes, the web server's limits and the log."""

import asyncio
import json
import socket

import pytest

from stream_norm import Normalizer
from stream_norm.pipeline.pipeline import Pipeline
from stream_norm.service.clients.embedded_broker import embedded_broker
from stream_norm.service.monitoring.explainer import BusyError, Explainer
from stream_norm.service.monitoring.tally import Tally
from stream_norm.settings import Settings
from stream_norm.text.tokens import Span
from tests.local_kafka.launcher import free_port
from tests.service.harness import wait_for
from tests.service.web_client import ask, metrics

JSON = {"Content-Type": "application/json"}
POST = json.dumps({"id": "1", "text": "thank u zqxjkvw @bob", "lang": "en"}).encode()


@pytest.fixture(scope="module")
def served(open_harness):
    """The address and output of a worker that has been through each kind of record."""
    with open_harness() as harness:
        like = {
            "did": "did:plc:a",
            "kind": "commit",
            "commit": {"collection": "app.bsky.feed.like"},
        }
        harness.send(POST, POST, None, b"{cut off", json.dumps(like))
        address = harness.web_address(harness.start_worker("stream_norm"))
        harness.wait_for_commit(5)
        yield address, json.loads(harness.read(harness.output)[0].value())


@pytest.mark.any_broker
def test_metrics_agree_with_the_output(served):
    address, record = served
    wait_for(lambda: metrics(address).get("lag 0") == 0 and metrics(address)["ready"])
    found = metrics(address)
    expected = {
        "posts_total": 2,
        "tombstones_total": 1,
        "skips_total": 1,
        "dead_letters_total": 1,
        "reload_failures_total": 0,
        f"edits_total {record['edits'][0]['method']}": 2,
        "edits_total user": 2,
        "sampled_words_total en": 6,
        "sampled_unknown_words_total en": 2,
        f"lexicon_info en {record['lexicon']}": 1,
    }
    assert {name: found.get(name) for name in expected} == expected
    assert found["latency_seconds_sum"] > found["delivery_seconds_sum"] > 0
    assert "zqxjkvw" not in ask(address, "/metrics")[1]


@pytest.mark.any_broker
@pytest.mark.parametrize("path", ["/router/", "/table/", "/graph/", "/assignment/", "/stats/"])
def test_route_of_faust_is_not_served(served, path):
    assert ask(served[0], path)[0] == 404


@pytest.mark.any_broker
@pytest.mark.parametrize(
    ("body", "headers", "status", "cause"),
    [
        ("{", JSON, 400, "not valid JSON"),
        ('{"text": 1}', JSON, 400, "text"),
        ('{"text": "a", "lang": 1}', JSON, 400, "lang"),
        (json.dumps({"text": "a" * 2001}), JSON, 400, "2,001 characters"),
        (json.dumps({"text": "a" * 70_000}), JSON, 413, "size"),
        ('{"text": "a"}', {}, 415, "application/json"),
        ('{"text": "a"}', JSON | {"Host": "other.example"}, 403, "localhost"),
    ],
    ids=range(7),
)
def test_bad_question_is_refused_with_the_cause(served, body, headers, status, cause):
    answer = ask(served[0], "/explain", body, headers)
    assert answer[0] == status
    assert cause in answer[1]


def test_stuck_worker_shows_its_growing_lag_and_is_not_ready(harness):
    harness.hold_output()
    harness.send(b"one", b"two")
    address = harness.web_address(harness.start_worker())
    harness.wait_until_held()
    harness.send(b"three")
    wait_for(lambda: metrics(address).get("lag 0") == 3)
    wait_for(lambda: "nothing delivered" in ask(address, "/ready")[1])
    assert (ask(address, "/live")[0], metrics(address)["posts_total"]) == (200, 0)

    harness.release_output()
    wait_for(lambda: metrics(address).get("lag 0") == 0 and ask(address, "/ready")[0] == 200)


@pytest.mark.any_broker
def test_worker_without_a_broker_is_alive_but_not_ready(harness):
    waiting = harness.web_address(harness.start_worker(broker=f"127.0.0.1:{free_port()}"))
    with embedded_broker() as broker:
        deserted = harness.web_address(harness.start_worker(broker=broker))
        wait_for(lambda: ask(deserted, "/ready")[0] == 200)
    wait_for(lambda: ask(deserted, "/ready") == (503, "the broker does not answer\n"))
    assert ask(waiting, "/ready") == (503, "starting, or waiting for a broker\n")
    assert ask(waiting, "/live")[0] == ask(deserted, "/live")[0] == 200
    assert waiting != deserted


@pytest.mark.any_broker
def test_chosen_port_that_is_taken_is_refused_by_name(harness):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        worker = harness.start_worker(web_port=port)
        assert wait_for(worker.process.poll) == 1
    assert f"web_port {port} is in use" in worker.log
    assert "Traceback" not in worker.log


@pytest.mark.any_broker
def test_web_port_option_of_faust_is_followed(harness):
    port = free_port()
    with socket.create_server(("127.0.0.1", port)):
        result = harness.run("-A", "stream_norm", "worker", f"--web-port={port}", program="faust")
    assert f"web_port {port} is in use" in result.stderr.decode()


@pytest.mark.any_broker
def test_json_log_is_all_json_and_quotes_no_post_even_in_a_crash_at_debug_level(harness):
    (harness.folder / "reject").touch()
    harness.send(b"private-words", b"bug private-words")
    worker = harness.start_worker(log_format="json", options=["--loglevel", "debug"])
    assert wait_for(worker.process.poll) == 1
    lines = [json.loads(line) for line in worker.log.splitlines()]
    assert all({"time", "level", "logger", "message"} <= line.keys() for line in lines)
    assert any("TopicAuthorizationFailedError" in line.get("exception", "") for line in lines)
    assert "private-words" not in worker.log.lower()


@pytest.mark.any_broker
def test_sample_is_bounded_on_words_that_never_repeat_and_keeps_the_frequent():
    normalizer, tally = Normalizer.load("en"), Tally()

    def observe(number):
        word = "zqx" + "".join("bcdfghjklm"[int(digit)] for digit in f"{number:04}") + "qz"
        text = f"zqxjkvw {word}"
        tally.observe(normalizer, text, normalizer.normalize(text))

    for number in range(1100):
        observe(number)
    assert tally.words_by_language["en"] == 2 * 1000
    for number in range(1100, 8000):
        tally.allow_samples(seconds=1)
        observe(number)
    assert tally.unknown_by_language["en"] > 14_000
    assert len(tally.unknown_words) <= 5000
    assert tally.unknown_words.most_common(1) == [(("en", "zqxjkvw"), 7900)]


@pytest.mark.any_broker
async def test_flood_of_texts_to_explain_is_turned_away():
    explainer = Explainer(Pipeline(Settings()), None)
    questions = [explainer.explain("thank u", "en") for _ in range(10)]
    answers = await asyncio.gather(*questions, return_exceptions=True)
    assert [answer["text"] for answer in answers[:8]] == ["thank you"] * 8
    assert [type(answer) for answer in answers[8:]] == [BusyError] * 2


def test_a_handle_that_only_the_feed_marks_is_not_an_unknown_word():
    normalizer, tally, text = Normalizer.load("en"), Tally(), "ask qwzalicexk about zxqwv"
    tally.observe(normalizer, text, normalizer.normalize(text, [Span(4, 14, "user")]))
    assert list(tally.unknown_words) == [("en", "zxqwv")]
