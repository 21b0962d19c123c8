"""What one worker makes of each kind of record. A record's key names its case."""

from types import SimpleNamespace

import pytest

from tests.service.harness import header, values

TIMESTAMP = 1_700_000_000_123
CODECS = ["gzip", "snappy", "lz4", "zstd"]
HEADERS = [("trace", b"\xff1"), ("trace", b"2"), ("empty", None)]
RECORDS = [
    {"key": b"first", "value": b"first"},
    {"key": b"items", "value": b"a b", "timestamp": TIMESTAMP, "headers": HEADERS},
    {"key": b"tombstone", "value": None},
    {"key": b"skip", "value": b"skip"},
    {"key": b"bad", "value": b"bad \xff", "timestamp": TIMESTAMP, "headers": HEADERS},
    {"key": b"bug", "value": b"bug private-words"},
    {"key": b"page", "value": b"partly"},
    {"key": b"large output", "value": b"grow 20000"},
    {"key": b"large letter", "value": b"bad " + b"x" * 20_000},
    {"key": b"large header", "value": b"fine", "headers": [("large", b"x" * 20_000)]},
    {"key": b"k" * 20_000, "value": b"large-key"},
    *({"key": b"many", "value": b"%d" % number} for number in range(500)),
    {"key": b"last", "value": b"last"},
]


@pytest.fixture(scope="module")
def run(open_harness):
    with open_harness() as harness:
        harness.send(*({"partition": 2} | record for record in RECORDS))
        for codec in CODECS:
            record = {"key": codec, "value": codec * 200}
            harness.send(record, options={"compression.type": codec})
        worker = harness.start_worker(max_message_bytes=10_000)
        harness.wait_for_commit(len(RECORDS) + len(CODECS))
        assert worker.stop() == 0
        output, dead = harness.read(harness.output), harness.read(harness.dead)
    return SimpleNamespace(
        output=lambda key: [message for message in output if message.key() == key],
        dead=lambda key: [message for message in dead if message.key() == key],
        topic=harness.input.encode(),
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
    assert values(run.dead(b"page")) == [b"partly"]


def test_log_does_not_quote_a_post(run):
    assert "KeyError at partition 2, offset 5" in run.log
    assert "private-words" not in run.log


def test_oversize_output_is_not_lost(run):
    (letter,) = run.dead(b"large output")
    assert letter.value() == b"grow 20000"
    assert b"over max_message_bytes" in header(letter, "error")


def test_oversize_dead_letter_is_shortened_and_not_lost(run):
    (letter,) = run.dead(b"large letter")
    assert letter.value() == (b"bad " + b"x" * 20_000)[:4000]
    assert (header(letter, "original_bytes"), header(letter, "error")) == (b"20004", b"not a post")


def test_oversize_key_or_header_does_not_stop_the_stream(run):
    assert values(run.dead(b"large header") + run.dead(None)) == [b"fine", b"large-key"]


def test_output_split_over_batches_is_not_reordered(run):
    assert values(run.output(b"many")) == [b"%d" % number for number in range(500)]


@pytest.mark.parametrize("codec", CODECS)
def test_compressed_input_is_not_lost(run, codec):
    assert values(run.output(codec.encode())) == [codec.upper().encode() * 200]


def test_totals_miss_nothing(run):
    assert "posts=510 tombstones=1 skips=1 dead_letters=7" in run.log
