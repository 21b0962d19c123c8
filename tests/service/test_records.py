"""What one worker makes of each kind of record. A record's key names its case."""

import random
from types import SimpleNamespace
from unittest.mock import ANY

import pytest

from tests.service.harness import DELIVERIES, header, values

TIMESTAMP = 1_700_000_000_123
CODECS = ["gzip", "snappy", "lz4", "zstd"]
HEADERS = [("trace", b"\xff1"), ("trace", b"2"), ("empty", None)]
# Too large for the worker's batches, even compressed.
NOISE = random.Random(0).randbytes(20_000)
RECORDS = [
    {"key": b"first", "value": b"first"},
    {"key": b"items", "value": b"a b", "timestamp": TIMESTAMP, "headers": HEADERS},
    {"key": b"tombstone", "value": None},
    {"key": b"skip", "value": b"skip"},
    {"key": b"bad", "value": b"bad \xff", "timestamp": TIMESTAMP, "headers": HEADERS},
    {"key": b"bug", "value": b"bug private-words"},
    {"key": b"page", "value": b"one unusable three"},
    {"key": b"large output", "value": b"noise:20000"},
    {"key": b"packed output", "value": b"grow:2000000"},
    {"key": b"packed letter", "value": b"bad " * 200_000},
    {"key": b"page with a large output", "value": b"one noise:20000 unusable four"},
    {"key": b"large letter", "value": b"bad " + NOISE},
    {"key": b"large header", "value": b"fine", "headers": [("large", NOISE)]},
    {"key": NOISE, "value": b"large-key"},
    *({"key": b"many", "value": b"%d" % number} for number in range(500)),
    {"key": b"last", "value": b"last"},
]


@pytest.fixture(scope="module", params=DELIVERIES)
def run(open_harness, request):
    with open_harness() as harness:
        harness.settings["delivery"] = request.param
        harness.send(*({"partition": 2} | record for record in RECORDS))
        for codec in CODECS:
            record = {"key": codec, "value": codec * 200}
            harness.send(record, options={"compression.type": codec})
        worker = harness.start_worker(max_message_bytes=10_000)
        harness.wait_for_commit(len(RECORDS) + len(CODECS))
        assert worker.stop() == 0
        # The embedded broker does not say.
        topic_id = harness.topic_id(harness.input) if harness.real_kafka else ANY
        output, dead = harness.read(harness.output), harness.read(harness.dead)
    return SimpleNamespace(
        output=lambda key: [message for message in output if message.key() == key],
        dead=lambda key: [message for message in dead if message.key() == key],
        topic=harness.input.encode(),
        topic_id=topic_id,
        log=worker.log,
    )


def test_output_loses_no_timestamp_header_or_source(run):
    assert values(run.output(b"items")) == [b"A", b"B"]
    for item, message in enumerate(run.output(b"items")):
        assert (message.partition(), message.timestamp()[1]) == (2, TIMESTAMP)
        assert message.headers() == [
            *HEADERS,
            ("source_topic", run.topic),
            ("source_partition", b"2"),
            ("source_offset", b"1"),
            ("source_item", b"%d" % item),
            ("source_topic_id", run.topic_id),
        ]


def test_tombstone_is_not_dropped_or_filled(run):
    assert values(run.output(b"tombstone")) == [None]


def test_skip_writes_nothing(run):
    assert run.output(b"skip") + run.dead(b"skip") == []


def test_dead_letter_loses_no_bytes_and_gives_the_cause(run):
    (letter,) = run.dead(b"bad")
    assert (letter.value(), letter.timestamp()[1]) == (b"bad \xff", TIMESTAMP)
    assert letter.headers()[:3] == HEADERS
    assert (header(letter, "error"), header(letter, "source_offset")) == (b"not a post", b"4")


def test_exception_in_the_core_does_not_stop_the_stream(run):
    (letter,) = run.dead(b"bug")
    assert header(letter, "error").startswith(b"internal error: KeyError")
    assert values(run.output(b"last")) == [b"LAST"]


def test_bad_item_does_not_take_its_page_along(run):
    assert values(run.output(b"page")) == [b"ONE", b"THREE"]
    assert values(run.dead(b"page")) == [b"one unusable three"]


def test_letter_of_a_page_names_the_bad_items_and_those_whose_output_was_refused(run):
    assert values(run.output(b"page with a large output")) == [b"ONE", b"FOUR"]
    (letter,) = run.dead(b"page with a large output")
    assert header(letter, "bad_items") == b"2,3 of 4"
    assert b"2 of the page's 4 items cannot be used; item 2: the output" in header(letter, "error")


def test_large_output_or_letter_that_compresses_is_written_whole(run):
    assert values(run.output(b"packed output")) == [b"x" * 2_000_000]
    assert values(run.dead(b"packed letter")) == [b"bad " * 200_000]


def test_log_does_not_quote_a_post(run):
    assert "KeyError at partition 2, offset 5" in run.log
    assert "private-words" not in run.log


def test_oversize_output_is_not_lost(run):
    (letter,) = run.dead(b"large output")
    assert letter.value() == b"noise:20000"
    assert b"over max_message_bytes" in header(letter, "error")


def test_oversize_dead_letter_is_shortened_and_not_lost(run):
    (letter,) = run.dead(b"large letter")
    assert letter.value() == (b"bad " + NOISE)[:4000]
    assert (header(letter, "original_bytes"), header(letter, "error")) == (b"20004", b"not a post")


def test_oversize_key_or_header_does_not_stop_the_stream(run):
    assert values(run.dead(b"large header") + run.dead(None)) == [b"fine", b"large-key"]


def test_output_split_over_batches_is_not_reordered(run):
    assert values(run.output(b"many")) == [b"%d" % number for number in range(500)]


@pytest.mark.parametrize("codec", CODECS)
def test_compressed_input_is_not_lost(run, codec):
    assert values(run.output(codec.encode())) == [codec.upper().encode() * 200]


def test_totals_miss_nothing(run):
    assert "posts=513 tombstones=1 skips=1 dead_letters=9" in run.log
