"""Outages, slow posts, and what only a long life brings."""

import time
from contextlib import ExitStack

import pytest

from tests.local_kafka.launcher import KafkaNode
from tests.service.harness import Harness, header, numbered, values, wait_for
from tests.service.web_client import ask, metrics

pytestmark = pytest.mark.real_kafka
# Longer than the 40 seconds after which aiokafka gives up on a batch.
OUTAGE_SECONDS = 60
# Together they take twice as long as a rebalance may.
SLOW_WORDS = [b"slow:%d" % number for number in range(40)]


def test_worker_waits_out_an_outage_under_traffic(harness):
    node = KafkaNode(harness.folder / "kafka")
    with ExitStack() as stack:
        runs = []
        with node:
            for delivery in ("at_least_once", "exactly_once"):
                (harness.folder / delivery).mkdir()
                own = stack.enter_context(Harness(node.address, harness.folder / delivery, True))
                runs.append((own, own.start_worker(delivery=delivery)))
            follower = harness.start_worker("stream_norm", broker=node.address)
            harness.wait_for_log(follower, "Reading partitions")
            for own, worker in runs:
                own.wait_for_log(worker, "Reading partitions")
                own.send(*numbered(range(10)))
                own.wait_for_commit(10)
                own.hold_output()
                own.send(*numbered(range(10, 5000)))
                own.wait_until_held()
        for own, _ in runs:
            own.release_output()
        time.sleep(OUTAGE_SECONDS)
        with node:
            for own, worker in runs:
                own.wait_for_commit(5000)
                wait_for(lambda own=own: len(own.output_numbers()) >= 5000)
                assert own.output_numbers() == list(range(5000))
                address = own.web_address(worker)
                wait_for(lambda address=address: ask(address, "/ready")[0] == 200)
                assert "Traceback" not in worker.log
            result = harness.run("lexicon", "set", "zqa", "back", broker=node.address)
            assert result.returncode == 0
            harness.wait_for_log(follower, "Serving", count=2)
            assert metrics(harness.web_address(follower))["reload_failures_total"] == 0


def test_batch_that_expires_without_a_leader_is_written_once_there_is_one(harness, delivery):
    harness.hold_output("leaderless")
    harness.send(*numbered(range(20)))
    harness.start_worker()
    harness.wait_until_held()
    harness.release_output("leaderless")
    harness.wait_for_commit(20)
    wait_for(lambda: len(harness.output_numbers()) >= 20)
    assert harness.output_numbers() == list(range(20))


@pytest.mark.parametrize("records", [SLOW_WORDS, [b" ".join(SLOW_WORDS)]], ids=["posts", "page"])
def test_fetch_that_outlasts_a_rebalance_is_written_once(harness, delivery, records):
    first = harness.start_worker()
    harness.wait_for_log(first, "Reading partitions")
    harness.hold_output("hold-start")
    second = harness.start_worker()
    harness.wait_until_held()
    harness.send(*records)
    wait_for((harness.folder / "working").exists)
    harness.release_output("hold-start")
    harness.wait_for_log(second, "Reading partitions")
    assert harness.committed() < len(records)
    assert first.stop() == 0
    harness.wait_for_commit(len(records))
    wait_for(lambda: len(harness.read(harness.output)) >= 40)
    output = harness.read(harness.output)
    assert values(output) == [b"%d" % number for number in range(40)]
    places = [int(header(one, "source_offset")) + int(header(one, "source_item")) for one in output]
    assert places == list(range(40))


def test_posts_that_each_outlast_the_session_are_committed_in_the_end(harness, delivery):
    harness.send(*(b"hog:%d" % number + b" " * 6000 for number in range(2)))
    worker = harness.start_worker()
    harness.wait_for_commit(2)
    numbers = wait_for(lambda: 1 in (found := harness.output_numbers()) and found)
    most_copies = 1 if delivery == "exactly_once" else 2
    assert {numbers.count(0), numbers.count(1)} <= set(range(1, most_copies + 1))
    assert "raise session_timeout" in worker.log


def test_error_of_the_coordinator_does_not_rewind_a_partition(harness):
    harness.send(*numbered(range(20)))
    worker = harness.start_worker()
    harness.wait_for_commit(20)
    assert worker.stop() == 0
    (harness.folder / "coordinator-error").touch()
    harness.send(*numbered(range(20, 40)))
    harness.start_worker()
    harness.wait_for_commit(40)
    assert not (harness.folder / "coordinator-error").exists()
    assert harness.output_numbers() == list(range(40))


def test_sequence_numbers_wrap_as_the_broker_expects(harness, delivery):
    harness.create_topic(harness.output, partitions=1)
    producer = harness.producer()
    producer.produce(harness.output, b"-1")
    producer.flush()
    (harness.folder / "late-sequence").touch()
    worker = harness.start_worker()
    for end in (70, 140, 210):
        harness.send(*numbered(range(end - 70, end)))
        harness.wait_for_commit(end)
    wait_for(lambda: len(harness.output_numbers()) > 210 or harness.read(harness.dead))
    assert harness.output_numbers() == list(range(-1, 210))
    assert metrics(harness.web_address(worker))["rewinds_total"] == 0
