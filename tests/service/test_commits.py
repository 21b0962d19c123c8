"""An offset is committed only after the broker has acknowledged the output."""

import time

import pytest

from tests.service.harness import numbered, wait_for

# Long enough for two of the worker's periodic commits.
HOLD_SECONDS = 2.5


def test_nothing_is_committed_before_the_output_is_acknowledged(harness):
    harness.hold_output()
    harness.send(*numbered(range(5000)))
    worker = harness.start_worker()
    harness.wait_until_held()
    time.sleep(HOLD_SECONDS)
    assert harness.committed() == 0

    harness.release_output()
    harness.wait_for_commit(5000)
    assert harness.output_numbers() == list(range(5000))
    assert "[ERROR]" not in worker.log


def test_rejected_produce_ends_the_worker_and_loses_nothing(harness):
    (harness.folder / "reject").touch()
    harness.send(*numbered(range(20)))
    worker = harness.start_worker()
    assert wait_for(worker.process.poll) == 1
    assert "TopicAuthorizationFailedError" in worker.log
    assert "No clean stop" not in worker.log
    assert harness.committed() == 0

    (harness.folder / "reject").unlink()
    harness.start_worker()
    harness.wait_for_commit(20)
    assert harness.output_numbers() == list(range(20))


def test_stop_in_the_middle_of_a_fetch_repeats_nothing(harness):
    harness.hold_output()
    harness.send(*numbered(range(5000)))
    worker = harness.start_worker()
    harness.wait_until_held()
    worker.process.terminate()
    time.sleep(0.5)
    harness.release_output()
    assert worker.process.wait(30) == 0
    assert 0 < harness.committed() == len(harness.output_numbers()) < 5000

    worker = harness.start_worker()
    harness.wait_for_commit(5000)
    assert worker.stop() == 0
    assert harness.output_numbers() == list(range(5000))


# The embedded broker refuses commits during a rebalance, and a member that syncs after the leader.
@pytest.mark.real_kafka
def test_worker_joining_in_the_middle_of_a_fetch_loses_and_repeats_nothing(harness):
    harness.hold_output()
    harness.send(*numbered(range(5000)))
    first = harness.start_worker()
    harness.wait_until_held()
    second = harness.start_worker()
    harness.wait_for_log(first, "rebalancing")
    harness.release_output()
    harness.wait_for_log(second, "Reading partitions")
    harness.send(*numbered(range(5000, 5100)))
    harness.wait_for_commit(5100)
    assert first.stop() == 0
    assert "[ERROR]" not in first.log + second.log
    assert harness.output_numbers() == list(range(5100))


@pytest.mark.real_kafka
def test_killed_worker_loses_nothing(harness):
    harness.hold_output()
    harness.send(*numbered(range(20)))
    worker = harness.start_worker()
    harness.wait_until_held()
    worker.process.kill()
    worker.process.wait()
    harness.release_output()

    harness.start_worker()
    harness.wait_for_commit(20)
    assert harness.output_numbers() == list(range(20))


@pytest.mark.real_kafka
def test_rebalance_does_not_empty_the_queue_that_holds_a_fetch(harness):
    (harness.folder / "hold-queue").touch()
    first = harness.start_worker()
    harness.wait_for_log(first, "Reading partitions")
    harness.send(*numbered(range(20)))
    harness.wait_until_held()
    harness.start_worker()
    harness.wait_for_log(first, "rebalancing")
    time.sleep(0.5)
    (harness.folder / "hold-queue").unlink()
    harness.wait_for_log(first, "Reading partitions", count=2)
    harness.wait_for_commit(20)
    assert harness.output_numbers() == list(range(20))


def test_check_for_stalls_does_not_end_a_worker_whose_position_is_being_reset(harness):
    harness.send(b"reset")
    worker = harness.start_worker()
    wait_for(lambda: (harness.folder / "checked").exists() or worker.check_running())
    (harness.folder / "hold-offsets").unlink()
    assert worker.stop() == 0
    assert "[ERROR]" not in worker.log
