"""Topics that are deleted, made anew or trimmed under a worker."""

import signal

import pytest
from confluent_kafka import TopicPartition
from confluent_kafka.admin import AdminClient

from tests.service.harness import header, numbered, wait_for
from tests.service.web_client import metrics

pytestmark = pytest.mark.real_kafka


def make_anew(harness, topic, **options):
    harness.delete_topic(topic)
    harness.create_topic(topic, **options)


def sources(message):
    return tuple(value for name, value in message.headers() if name.startswith("source_"))


def test_input_made_anew_behind_a_paused_worker_is_read_from_its_start(harness, delivery):
    harness.send(*numbered(range(20)))
    worker = harness.start_worker()
    harness.wait_for_commit(20)
    old_id = harness.topic_id(harness.input)
    worker.process.send_signal(signal.SIGSTOP)
    make_anew(harness, harness.input)
    harness.send(*numbered(range(20, 100)))
    worker.process.send_signal(signal.SIGCONT)

    wait_for(lambda: len(harness.output_numbers()) >= 100 or worker.check_running())
    assert harness.output_numbers() == list(range(100))
    output = harness.read(harness.output)
    assert len(set(map(sources, output))) == 100
    ids = {int(one.value()) < 20: header(one, "source_topic_id") for one in output}
    assert ids == {True: old_id, False: harness.topic_id(harness.input)}
    assert f"{harness.input} was made anew" in worker.log


@pytest.mark.parametrize("partition", [0, 3], ids=["partition stays", "partition goes"])
def test_late_commit_for_the_old_input_skips_nothing_of_the_new(harness, delivery, partition):
    worker = harness.start_worker()
    harness.wait_for_log(worker, "Reading partitions")
    old = {"value": b"0", "partition": partition}
    harness.send(old)
    harness.wait_for_commit(1)
    harness.hold_output("hold-commit")
    harness.send(*[old] * 4)
    harness.wait_until_held()
    make_anew(harness, harness.input, partitions=1)
    harness.send(*(b"%d" % number for number in range(1, 10)))
    harness.release_output("hold-commit")
    wait_for(lambda: 9 in harness.output_numbers() or worker.check_running())
    assert [number for number in harness.output_numbers() if number] == list(range(1, 10))


def test_records_that_retention_took_unread_are_logged_and_counted(harness):
    worker = harness.start_worker()
    harness.send(b"0", b"1")
    harness.wait_for_commit(2)
    assert worker.stop() == 0
    for partition in (0, 1):
        harness.send(*[{"value": b"2", "partition": partition}] * 10)
    admin = AdminClient(harness.client_options)
    trimmed = [TopicPartition(harness.input, 0, 9), TopicPartition(harness.input, 1, 4)]
    for deletion in admin.delete_records(trimmed).values():
        deletion.result()

    worker = harness.start_worker()
    harness.wait_for_commit(22)
    assert metrics(harness.web_address(worker))["missed_records_total"] == 7 + 4
    assert "partition 0: offsets 2 to 8 were deleted before they were read" in worker.log
    assert len(harness.output_numbers()) == 2 + 3 + 6


def test_output_made_anew_gets_the_posts_that_follow(harness, delivery):
    harness.send(*numbered(range(20)))
    worker = harness.start_worker()
    harness.wait_for_commit(20)
    make_anew(harness, harness.output)
    harness.send(*numbered(range(20, 40)))
    wait_for(lambda: len(set(harness.output_numbers())) >= 20 or worker.check_running())
    assert set(harness.output_numbers()) == set(range(20, 40))
