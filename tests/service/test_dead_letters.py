"""`stream-norm dead list` and `dead replay`."""

import json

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


def test_letter_that_is_shortened_or_foreign_is_reported_and_not_replayed(harness):
    harness.send(b"bad " + b"x" * 20_000, b"bad but whole")
    worker = harness.start_worker(max_message_bytes=10_000)
    harness.wait_for_commit(2)
    assert worker.stop() == 0
    producer = harness.producer()
    producer.produce(harness.dead, b"stray")
    producer.flush()

    result = harness.run("dead", "replay")
    assert result.returncode == 1
    assert b"it was shortened" in result.stderr
    assert b"no worker wrote it" in result.stderr
    assert values(harness.read(harness.input))[2:] == [b"bad but whole"]

    other = f"{harness.input}.other"
    harness.create_topic(other)
    assert b"did not come from" in harness.run("dead", "replay", "--all", input_topic=other).stderr
    assert harness.read(other) == []
