"""`feed`, `tail` and `demo`, with the shipped packs."""

import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.local_kafka.launcher import free_port
from tests.service.harness import PATIENCE_SECONDS

COMMAND = Path(sys.executable).with_name("stream-norm")


@pytest.fixture
def run(harness, monkeypatch):
    for name, value in harness.settings.items():
        monkeypatch.setenv(f"STREAM_NORM_{name.upper()}", str(value))

    def run(*arguments, given=b"", **variables):
        return subprocess.run(
            [COMMAND, *arguments],
            input=given,
            capture_output=True,
            env=os.environ | variables,
            timeout=PATIENCE_SECONDS,
        )

    return run


def events(harness):
    return {message.key(): json.loads(message.value()) for message in harness.read(harness.input)}


def test_post_comes_out_normalized_and_a_bad_event_as_a_dead_letter(harness, run):
    harness.start_worker("stream_norm")
    assert run("feed", "--lang", "en", given=b"c u l8r @bob :) http://t.co/x1\n").returncode == 0
    assert run("feed", "--format", "jsonl", given=b"{cut off\n").returncode == 0
    harness.wait_for_commit(2)

    record = json.loads(run("tail", "--from-beginning", "-n", "1").stdout)
    assert (record["id"], record["text"]) == ("1", "see you later <user> <emoticon> <url>")
    letter = json.loads(run("tail", "--from-beginning", "-n", "1", "--dead").stdout)
    assert letter["value"] == "{cut off"
    assert "JSON" in letter["error"]


def test_bad_line_does_not_stop_the_feed(harness, run):
    result = run("feed", given=b'one\n\xff\n\n{"id": "x", "text": "two"}\n{three}\n')
    assert result.returncode == 1
    assert b"line 2: not valid utf-8" in result.stderr
    assert events(harness) == {
        b"1": {"id": "1", "text": "one"},
        b"x": {"id": "x", "text": "two"},
        b"5": {"id": "5", "text": "{three}"},
    }


def test_gzipped_table_is_not_fed_as_lines(harness, run, tmp_path):
    table = tmp_path / "posts.csv.gz"
    table.write_bytes(gzip.compress(b'lang,body\nde,"eins,\nzwei"\n'))
    assert run("feed", table, "--column", "body").returncode == 0
    assert events(harness) == {b"2": {"id": "2", "text": "eins,\nzwei", "lang": "de"}}


def test_feed_keeps_the_other_columns_of_a_table(harness, run, tmp_path):
    table = tmp_path / "posts.csv"
    table.write_text("ID,author,body,Created_At\n007,mara,hi,2022-03-05\n,,ho,\n")
    assert run("feed", table, "--column", "body").returncode == 0
    assert events(harness) == {
        b"007": {"id": "007", "author": "mara", "text": "hi", "created_at": "2022-03-05"},
        b"3": {"id": "3", "text": "ho"},
    }


def test_feed_sends_each_event_of_a_document(harness, run, tmp_path):
    export = tmp_path / "chat.json"
    export.write_text(json.dumps({"messages": [{"id": "1", "content": "hi"}]}, indent=2))
    assert run("feed", export, "--column", "content").returncode == 0
    assert events(harness) == {b"1": {"id": "1", "content": "hi", "text": "hi"}}


def test_feed_does_not_hold_a_post_back_while_its_pipe_is_open(harness, run):
    with subprocess.Popen([COMMAND, "feed"], stdin=subprocess.PIPE) as feed:
        feed.stdin.write(b"first\n")
        feed.stdin.flush()
        swapped = {"STREAM_NORM_OUTPUT_TOPIC": harness.input, "STREAM_NORM_INPUT_TOPIC": "unused"}
        assert run("tail", "--from-beginning", "-n", "1", "--text", **swapped).stdout == b"first\n"


def test_tail_shows_no_old_record_and_lets_no_escape_sequence_through(harness, run):
    harness.create_topic(harness.output)
    producer = harness.producer()
    producer.produce(harness.output, b'{"text": "old"}')
    producer.flush()
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    tail = harness.enter_context(subprocess.Popen([COMMAND, "tail", "-n", "2", "--text"], **pipes))
    harness.callback(tail.kill)
    assert tail.stderr.readline().startswith(b"Watching")
    producer.produce(harness.output, json.dumps({"text": "[red]\x1b[2J\x9b\u202e"}), partition=0)
    producer.produce(harness.output, None, partition=0)
    producer.flush()
    lines = tail.communicate(timeout=PATIENCE_SECONDS)[0].splitlines()
    assert lines == [rb"[red]\u001b[2J\u009b\u202e", b"[tombstone]"]


@pytest.mark.parametrize("command", ["feed", "tail"])
def test_broker_that_is_down_is_reported_in_one_line(run, command):
    address = f"127.0.0.1:{free_port()}"
    result = run(command, STREAM_NORM_BROKER=address)
    (line,) = result.stderr.decode().splitlines()
    assert result.returncode == 2
    assert f"no Kafka broker answers at {address}" in line


@pytest.mark.any_broker
def test_demo_shows_each_sample_and_ends_by_itself_whatever_the_cluster_needs(run):
    result = run("demo", STREAM_NORM_SECURITY_PROTOCOL="SSL", STREAM_NORM_SSL_CA_FILE=__file__)
    shown = result.stdout.decode()
    assert result.returncode == 0, result.stderr
    assert "http://t.co/x1\nafter   see you later <user> <emoticon> <url>\n" in shown
    assert "after   [delete 7]" in shown
    assert "after   [dead letter: " in shown
    assert shown.count("before  ") == shown.count("after   ") == 11
