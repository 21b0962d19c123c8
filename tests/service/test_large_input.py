"""Input that is large, or much larger than it looks."""

import json
import random
import sys

import pytest

from tests.faults.memory import peak_megabytes
from tests.service.harness import header, values

MEGABYTE = 1_000_000


def packed(codec, batch_bytes=20 * MEGABYTE):
    sizes = {"batch.size": batch_bytes, "message.max.bytes": batch_bytes}
    return {"compression.type": codec, "linger.ms": 2000, **sizes}


def test_page_of_300_tweets_and_the_longest_post_of_emoji_are_delivered(harness, delivery):
    chance = random.Random(0)
    tweets = [
        {
            "id": str(number),
            "text": "thank u",
            "lang": "en",
            "more": chance.randbytes(400).hex() * 5,
        }
        for number in range(300)
    ]
    emoji = "".join(chance.choices([chr(code) for code in range(0x1F600, 0x1F650)], k=100_000))
    events = [{"data": tweets}, {"id": "emoji", "text": emoji, "lang": "en"}]
    lines = [json.dumps(event, ensure_ascii=False).encode() for event in events]
    assert len(lines[0]) > 2**20
    result = harness.run("feed", "--format", "jsonl", given=b"\n".join(lines))
    assert result.returncode == 0, result.stderr
    worker = harness.start_worker("stream_norm")
    harness.wait_for_commit(2)
    assert worker.stop() == 0

    records = {one["id"]: one for one in map(json.loads, values(harness.read(harness.output)))}
    assert harness.read(harness.dead) == []
    assert len(records.pop("emoji")["edits"]) == 100_000
    assert [one["text"] for one in records.values()] == ["thank you"] * 300


@pytest.mark.parametrize("codec", ["gzip", "snappy", "lz4", "zstd"])
def test_batch_that_inflates_to_megabytes_is_read_as_it_was_written(harness, codec):
    headers = [("first", b"1"), ("empty", None)]
    records = [
        {"key": b"%d" % at, "value": b"%d" % at + b" " * MEGABYTE, "timestamp": 1000 - at}
        for at in range(6)
    ]
    records.append({"key": None, "value": None, "timestamp": 2000})
    harness.send(
        *(one | {"partition": 1, "headers": headers} for one in records), options=packed(codec)
    )
    harness.start_worker()
    harness.wait_for_commit(7)
    output = harness.read(harness.output)
    assert [(one.key(), one.value(), one.timestamp()[1], one.headers()[:2]) for one in output] == [
        (one["key"], one["key"], one["timestamp"], headers) for one in records
    ]


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.real_kafka
def test_memory_does_not_follow_what_a_fetch_inflates_to(harness):
    worker = harness.start_worker()
    harness.wait_for_log(worker, "Reading partitions")
    before = peak_megabytes(worker)
    harness.hold_output()
    harness.send(b"first")
    harness.wait_until_held()
    record = b"x" + b" " * 990_000
    spread = [{"value": record, "partition": 1 + number % 3} for number in range(300)]
    harness.send(*spread, options=packed("zstd", MEGABYTE) | {"linger.ms": 0})
    harness.send(*[record] * 300, options=packed("zstd", 400 * MEGABYTE))
    harness.send(b"y" * 300 * MEGABYTE, b"last", options=packed("zstd", 400 * MEGABYTE))
    harness.release_output()
    harness.wait_for_commit(603)

    assert peak_megabytes(worker) - before < 150
    assert sorted(values(harness.read(harness.output))) == [b"FIRST", b"LAST", *[b"X"] * 600]
    (letter,) = harness.read(harness.dead)
    assert letter.value() == b"y" * 4000
    assert header(letter, "error").startswith(b"the record has 300,000,0")
