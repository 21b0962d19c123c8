import os
import signal
import sys
import time
from pathlib import Path

import pytest
from pydantic import ValidationError

from stream_norm.kafka_settings import KafkaSettings
from stream_norm.service.clients.embedded_broker import embedded_broker
from tests.local_kafka.launcher import KafkaNode, free_port
from tests.service.harness import Harness, values, wait_for

# 127.0.0.1, as /proc/net/tcp writes it.
LOOPBACK = "0100007F"


def listening_hosts(process_id):
    process = Path(f"/proc/{process_id}")
    rows = [
        line.split()
        for table in process.glob("net/tcp*")
        for line in table.read_text().splitlines()
    ]
    listening = {f"socket:[{row[9]}]": row[1].partition(":")[0] for row in rows if row[3] == "0A"}
    own = {os.path.realpath(descriptor).rpartition("/")[2] for descriptor in process.glob("fd/*")}
    return [host for name, host in listening.items() if name in own]


def test_faust_defaults_do_no_harm(harness, monkeypatch):
    monkeypatch.setenv("BROKER_URL", f"kafka://127.0.0.1:{free_port()}")
    monkeypatch.setenv("WEB_BIND", "127.0.0.2")
    monkeypatch.setenv("PROCESSING_GUARANTEE", "exactly_once")
    worker = harness.start_worker()
    harness.wait_for_log(worker, "Reading partitions")
    for number in (signal.SIGHUP, signal.SIGUSR1, signal.SIGUSR2):
        worker.process.send_signal(number)
        harness.wait_for_log(worker, f"Ignoring {number.name}")
    harness.send(b"alive")
    harness.wait_for_commit(1)

    assert values(harness.read(harness.output)) == [b"ALIVE"]
    assert list(Path.cwd().iterdir()) == []
    if sys.platform == "linux":
        assert listening_hosts(worker.process.pid) == [LOOPBACK]


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.any_broker
def test_web_server_can_be_turned_off(harness):
    worker = harness.start_worker(web_enabled=False)
    harness.wait_for_log(worker, "Reading partitions")
    assert listening_hosts(worker.process.pid) == []


@pytest.mark.any_broker
def test_broker_that_is_down_does_not_end_the_start_or_hang_the_stop(harness):
    address = f"127.0.0.1:{free_port()}"
    worker = harness.start_worker(broker=address)
    harness.wait_for_log(worker, f"no Kafka broker answers at {address}", count=2)
    assert worker.stop() == 0
    assert "Traceback" not in worker.log


@pytest.mark.any_broker
def test_stop_does_not_hang_with_the_broker_gone(harness):
    with embedded_broker() as address, Harness(address, harness.folder, False) as doomed:
        doomed.hold_output()
        doomed.send(b"unsent")
        worker = harness.start_worker(**doomed.settings)
        harness.wait_until_held()
    harness.release_output()
    assert worker.stop() == 1
    assert "Uncommitted posts will be read again" in worker.log


@pytest.mark.any_broker
def test_idle_worker_with_the_broker_gone_does_not_flood_the_log_or_hang(harness):
    with embedded_broker() as address:
        worker = harness.start_worker(broker=address)
        harness.wait_for_log(worker, "Reading partitions")
    harness.wait_for_log(worker, "Unable connect")
    time.sleep(1)
    assert worker.stop() == 0
    assert worker.log.count("Unable connect") < 5
    assert "Traceback" not in worker.log


@pytest.mark.real_kafka
def test_late_broker_and_its_restart_do_not_end_the_worker(harness):
    node = KafkaNode(harness.folder / "kafka")
    with Harness(node.address, harness.folder, True) as own:
        worker = own.start_worker()
        own.wait_for_log(worker, "no Kafka broker answers")
        with node:
            own.wait_for_log(worker, "Reading partitions")
            own.hold_output()
            own.send(b"before")
            own.wait_until_held()
        own.release_output()
        with node:
            own.send(b"after")
            own.wait_for_commit(2)
            assert set(values(own.read(own.output))) == {b"BEFORE", b"AFTER"}


@pytest.mark.any_broker
def test_bad_setting_is_refused_by_name_without_a_traceback(harness):
    worker = harness.start_worker("stream_norm", output_topic=harness.input)
    assert wait_for(worker.process.poll) == 1
    assert "output_topic and input_topic are both" in worker.log
    assert "Traceback" not in worker.log


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("broker", "localhost"),
        ("broker", "kafka://localhost:9092"),
        ("broker", "localhost:9092,localhost:70000"),
        ("input_topic", "two words"),
        ("dead_letter_topic", "tweets.raw"),
        ("session_timeout", 1),
    ],
)
def test_unusable_setting_is_refused(name, value):
    with pytest.raises(ValidationError, match=name):
        KafkaSettings(**{name: value})
