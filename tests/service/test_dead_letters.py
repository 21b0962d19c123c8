"""`stream-norm dead list` and `dead replay`."""

import json
import random

from tests.service.harness import header, values

TIMESTAMP = 1_700_000_000_123
HEADERS = [("error", b"the sender's own")]


def listed(harness, *options):
    result = harness.run("dead", "list", *options)
    assert result.returncode == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_replay_puts_each_record_back_once_as_it_was(harness):
    post = json.dumps({"id": "1", "text": "thank u", "lang": "en"}).encode()
    record = {"key": b"k", "value": post, "timestamp": TIMESTAMP, "headers": HEADERS}
    harness.send(record | {"partition": 3}, b"{cut off")
    worker = harness.start_worker("stream_norm", max_characters=3, topic_partitions=3)
    harness.wait_for_commit(2)
    assert worker.stop() == 0
    letters = {letter["key"]: letter for letter in listed(harness)}
    assert (letters["k"]["source_partition"], letters[None]["value"]) == ("3", "{cut off")
    assert "max_characters" in letters["k"]["error"]

    for count in (2, 0):
        result = harness.run("dead", "replay")
        assert (result.returncode, result.stderr.split()[-1]) == (0, b"%d" % count)
    _, again = [message for message in harness.read(harness.input) if message.key() == b"k"]
    assert (again.partition(), again.timestamp()[1]) == (3, TIMESTAMP)
    assert (again.value(), again.headers()) == (post, HEADERS)

    harness.start_worker("stream_norm")
    harness.wait_for_commit(4)
    (output,) = harness.read(harness.output)
    assert json.loads(output.value())["text"] == "thank you"
    assert header(output, "source_offset") == b"1"
    assert [letter["value"] for letter in listed(harness)] == ["{cut off"]
    assert len(listed(harness, "--all")) == 3


def test_replay_of_a_page_brings_back_no_deleted_post(harness):
    posts = [{"id": "1", "text": "good"}, {"id": "2", "text": "too long"}, {"id": "3", "text": 7}]
    page = {"value": json.dumps({"data": posts}), "headers": HEADERS, "partition": 0}
    harness.send(page, json.dumps({"id": "1", "deleted": True}))
    worker = harness.start_worker("stream_norm", max_characters=4)
    harness.wait_for_commit(2)
    assert worker.stop() == 0

    harness.start_worker("stream_norm")
    for count in (3, 4):
        assert harness.run("dead", "replay").returncode == 0
        harness.wait_for_commit(count)
    output = harness.read(harness.output)
    records = [json.loads(value) for value in values(output)]
    assert [(one["id"], "deleted" in one) for one in records] == [
        ("1", False),
        ("1", True),
        ("2", False),
    ]
    assert [name for name, _ in output[2].headers()] == [name for name, _ in output[0].headers()]
    named = [header(letter, "bad_items") for letter in harness.read(harness.dead)]
    assert named == [b"2,3 of 3", b"3 of 3", b"3 of 3"]


def test_letters_of_the_first_release_are_replayed_and_a_shortened_one_from_its_source(harness):
    large = b"large " * 200_000
    packed = {"compression.type": "zstd", "message.max.bytes": 2 * len(large)}
    record = {"key": b"k", "value": large, "timestamp": TIMESTAMP, "headers": HEADERS}
    harness.send(record | {"partition": 1}, options=packed)
    harness.create_topic(harness.dead)
    source = [("source_topic", harness.input), ("source_partition", "1"), ("source_offset", "0")]
    own = [*source, ("source_item", "0"), ("error", "a cause")]
    producer = harness.producer()
    producer.produce(harness.dead, b"whole", partition=1, headers=[*HEADERS, *own])
    for size in (len(large), len(large) + 1):
        headers = [*own, ("original_bytes", str(size))]
        producer.produce(harness.dead, large[:4000], b"k", partition=1, headers=headers)
    producer.flush()

    result = harness.run("dead", "replay")
    assert result.returncode == 1
    assert b"offset 2 is not replayed: it was shortened, and the input topic" in result.stderr
    _, whole, restored = harness.read(harness.input)
    assert (whole.value(), whole.headers()) == (b"whole", HEADERS)
    assert (restored.key(), restored.value(), restored.headers()) == (b"k", large, HEADERS)
    assert restored.timestamp()[1] == TIMESTAMP


def test_letter_that_is_too_large_or_foreign_is_reported_and_not_replayed(harness):
    harness.send(b"bad " + random.Random(0).randbytes(20_000), b"bad but whole")
    worker = harness.start_worker(max_message_bytes=10_000)
    harness.wait_for_commit(2)
    assert worker.stop() == 0
    producer = harness.producer()
    producer.produce(harness.dead, b"stray")
    producer.flush()

    result = harness.run("dead", "replay", max_message_bytes=10_000)
    assert result.returncode == 1
    assert b"over max_message_bytes" in result.stderr
    assert b"no worker wrote it" in result.stderr
    assert values(harness.read(harness.input))[2:] == [b"bad but whole"]

    other = f"{harness.input}.other"
    harness.create_topic(other)
    assert b"did not come from" in harness.run("dead", "replay", "--all", input_topic=other).stderr
    assert harness.read(other) == []
