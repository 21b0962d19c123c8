"""Apache Kafka on loopback, with workers on it. Needs Linux, Java and Maven."""

import os
import runpy
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager
from pathlib import Path
from unittest import mock

from confluent_kafka import ConsumerGroupState, ConsumerGroupTopicPartitions
from confluent_kafka.admin import AdminClient, NewTopic

from stream_norm.service.clients.process import WorkerProcess

HERE = Path(__file__).resolve().parent
PARTITIONS = 6
PATIENCE_SECONDS = 120


@contextmanager
def local_kafka() -> Iterator[str]:
    """Give the broker's address, in an empty working folder: one with no settings file."""
    launcher = runpy.run_path(str(HERE.parent / "tests" / "local_kafka" / "launcher.py"))
    with (
        tempfile.TemporaryDirectory() as folder,
        chdir(folder),
        launcher["KafkaNode"](Path(folder, "kafka")) as node,
    ):
        yield node.address


def create_topics(broker: str, *names: str) -> None:
    admin = AdminClient({"bootstrap.servers": broker, "log_level": 3})
    for creation in admin.create_topics([NewTopic(name, PARTITIONS) for name in names]).values():
        creation.result()


@contextmanager
def running_workers(
    broker: str,
    group: str,
    count: int = 1,
    application: str = "stream_norm",
    delivery: str = "at_least_once",
) -> Iterator[list[WorkerProcess]]:
    """Workers from GROUP.in to GROUP.out, once each has its share of the partitions."""
    topics = {"input_topic": f"{group}.in", "output_topic": f"{group}.out"}
    create_topics(broker, *topics.values())
    settings = {"broker": broker, "group": group, "delivery": delivery, **topics}
    search_path = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(HERE)]))
    with ExitStack() as stack:
        with mock.patch.dict(os.environ, PYTHONPATH=search_path):
            workers = [
                stack.enter_context(WorkerProcess(settings, Path(f"{index}.log"), application))
                for index in range(count)
            ]
        _wait_for_group(broker, group, workers)
        yield workers
        for worker in workers:
            worker.stop()


def _wait_for_group(broker: str, group: str, workers: list[WorkerProcess]) -> None:
    admin = AdminClient({"bootstrap.servers": broker, "log_level": 3})
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        time.sleep(0.2)
        for worker in workers:
            worker.check_running()
        answer = admin.describe_consumer_groups([group])[group]
        if answer.exception() is None and answer.result().state == ConsumerGroupState.STABLE:
            members = answer.result().members
            if sum(bool(member.assignment.topic_partitions) for member in members) == len(workers):
                return
    sys.exit(f"The group {group} did not form:\n{workers[0].log}")


def committed(broker: str, group: str) -> int:
    """The sum of the group's offsets."""
    admin = AdminClient({"bootstrap.servers": broker, "log_level": 3})
    [answer] = admin.list_consumer_group_offsets([ConsumerGroupTopicPartitions(group)]).values()
    return sum(max(0, entry.offset) for entry in answer.result().topic_partitions)


def cpu_seconds(workers: list[WorkerProcess]) -> float:
    ticks = 0
    for worker in workers:
        fields = Path(f"/proc/{worker.process.pid}/stat").read_text().rpartition(")")[2].split()
        ticks += int(fields[11]) + int(fields[12])
    return ticks / os.sysconf("SC_CLK_TCK")
