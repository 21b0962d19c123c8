"""Outputs, dead letters and offsets commit together, and only from the partitions' owner."""

import signal

import pytest

from tests.service.harness import numbered, values, wait_for
from tests.service.web_client import metrics

pytestmark = pytest.mark.real_kafka


@pytest.fixture(autouse=True)
def exactly_once(harness):
    # So long that no test passes only because a transaction has timed out.
    harness.settings |= {"delivery": "exactly_once", "transaction_timeout": 300}


def start_and_hold(harness, hold, **settings):
    """A worker that has the records in hand, and waits at that request."""
    worker = harness.start_worker(**settings)
    harness.wait_for_log(worker, "Reading partitions")
    harness.send(*numbered(range(4)))
    harness.wait_for_commit(4)
    harness.hold_output(hold)
    harness.send(b"4", b"bad", b"5")
    harness.wait_until_held()
    return worker


def assert_each_once(harness):
    harness.wait_for_commit(7)
    wait_for(lambda: harness.read(harness.dead) and 5 in harness.output_numbers())
    assert harness.output_numbers() == list(range(6))
    assert values(harness.read(harness.dead)) == [b"bad"]


def test_worker_killed_before_its_commit_shows_nothing_and_repeats_nothing(harness):
    worker = start_and_hold(harness, "hold-end", transaction_timeout=5)
    assert (harness.output_numbers(), harness.read(harness.dead)) == ([0, 1, 2, 3], [])
    worker.process.kill()
    harness.start_sound_worker()
    assert_each_once(harness)


@pytest.mark.parametrize("hold", ["hold", "hold-commit"])
def test_paused_worker_that_has_lost_its_partitions_is_fenced_and_goes_on(harness, hold):
    paused = start_and_hold(harness, hold)
    paused.process.send_signal(signal.SIGSTOP)
    successor = harness.start_sound_worker()
    harness.wait_for_commit(7)
    harness.release_output(hold)
    paused.process.send_signal(signal.SIGCONT)
    harness.wait_for_log(paused, "Reading partitions", count=2)
    assert_each_once(harness)
    found = metrics(harness.web_address(paused))
    assert (found["rewinds_total"], found["posts_total"]) == (1, 4)

    assert successor.stop() == 0
    harness.send(*numbered(range(6, 10)))
    wait_for(lambda: harness.output_numbers() == list(range(10)))
    assert "Traceback" not in paused.log


def test_successor_waits_for_a_transaction_that_already_holds_the_offsets(harness):
    paused = start_and_hold(harness, "hold-end")
    paused.process.send_signal(signal.SIGSTOP)
    successor = harness.start_sound_worker()
    harness.wait_for_log(successor, "Reading partitions [0, 1, 2, 3]")
    wait_for(lambda: metrics(harness.web_address(successor))["ready"])
    harness.release_output("hold-end")
    paused.process.send_signal(signal.SIGCONT)
    harness.wait_for_log(paused, "Reading partitions", count=2)
    assert_each_once(harness)


def test_transaction_that_times_out_is_done_again(harness):
    worker = start_and_hold(harness, "hold-commit", transaction_timeout=5)
    worker.process.send_signal(signal.SIGSTOP)
    producer = harness.producer()
    producer.produce(harness.output, b"-1", partition=0)
    producer.flush()
    wait_for(lambda: -1 in harness.output_numbers())
    harness.release_output("hold-commit")
    worker.process.send_signal(signal.SIGCONT)
    wait_for(lambda: 5 in harness.output_numbers() or worker.check_running())
    assert harness.output_numbers() == list(range(-1, 6))


def test_worker_that_must_give_up_leaves_no_transaction_open(harness):
    harness.input = harness.settings["input_topic"] = f"{harness.input}.single"
    harness.create_topic(harness.input, 1)
    harness.create_topic(harness.dead, 1, {"cleanup.policy": "compact"})
    harness.send(b"1", b"bad and keyless")
    worker = harness.start_worker(topic_partitions=1)
    assert wait_for(worker.process.poll) == 1
    assert "must not be compacted" in worker.log
    producer = harness.producer()
    producer.produce(harness.output, b"2")
    producer.flush()
    assert wait_for(harness.output_numbers) == [2]
    assert harness.committed() == 0


def test_change_of_delivery_across_a_clean_stop_repeats_nothing(harness):
    for round_, delivery in enumerate(["at_least_once", "exactly_once", "at_least_once"]):
        harness.send(*numbered(range(10 * round_, 10 * round_ + 10)))
        worker = harness.start_worker(delivery=delivery)
        harness.wait_for_commit(10 * round_ + 10)
        assert worker.stop() == 0
    assert harness.output_numbers() == list(range(30))


def test_broker_that_cannot_fence_is_refused_but_serves_at_least_once(harness):
    (harness.folder / "old-broker").touch()
    worker = harness.start_worker()
    assert wait_for(worker.process.poll) == 1
    assert "lacks the transactions of Kafka 2.5" in worker.log
    for number in range(2):
        harness.send(b"%d" % number)
        worker = harness.start_worker(delivery="at_least_once")
        harness.wait_for_commit(number + 1)
        assert worker.stop() == 0
    assert harness.output_numbers() == [0, 1]
    assert "source_topic_id" not in dict(harness.read(harness.output)[0].headers())
