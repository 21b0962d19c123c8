"""Topics, workers and an independent client (librdkafka) for one test."""

import os
import subprocess
import sys
import time
import uuid
from contextlib import ExitStack, suppress
from pathlib import Path
from unittest import mock

import pytest
from confluent_kafka import (
    Consumer,
    KafkaError,
    KafkaException,
    Producer,
    TopicCollection,
    TopicPartition,
)
from confluent_kafka.admin import AdminClient, ConfigResource, NewTopic

from stream_norm.service.clients.process import WorkerProcess
from tests.service.web_client import web_address

HERE = Path(__file__).resolve().parent
SEARCH_PATH = os.pathsep.join([str(HERE), str(HERE.parent.parent)])
PATIENCE_SECONDS = 60
# The embedded broker gives every topic this many.
PARTITIONS = 4
DELIVERIES = ["at_least_once", pytest.param("exactly_once", marks=pytest.mark.real_kafka)]


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return result


def values(messages):
    return [message.value() for message in messages]


def header(message, name):
    return dict(message.headers())[name]


def numbered(numbers):
    return [{"value": b"%d" % number, "partition": number % PARTITIONS} for number in numbers]


class Harness(ExitStack):
    def __init__(self, broker, folder, real_kafka):
        super().__init__()
        name = uuid.uuid4().hex[:8]
        self.input, self.output, self.dead = f"{name}.raw", f"{name}.out", f"{name}.dead"
        self.folder = folder
        self.real_kafka = real_kafka
        self.workers = []
        self.settings = {
            "broker": broker,
            "group": name,
            "input_topic": self.input,
            "output_topic": self.output,
            "dead_letter_topic": self.dead,
            "lexicon_topic": f"{name}.lexicons",
            "session_timeout": 6,
            "topic_partitions": PARTITIONS,
        }
        self.client_options = {"bootstrap.servers": broker, "log_level": 0}
        self._reader = Consumer(
            self.client_options
            | {
                "group.id": name,
                "enable.auto.commit": False,
                "enable.partition.eof": True,
                "auto.offset.reset": "earliest",
                "fetch.wait.max.ms": 10,
            }
        )
        self.callback(self._reader.close)

    def create_topic(self, topic, partitions=PARTITIONS, config=None):
        admin = AdminClient(self.client_options)
        if self.real_kafka:
            admin.create_topics([NewTopic(topic, partitions, config=config or {})])[topic].result()
        wait_for(lambda: self.producer().list_topics(topic, 10).topics[topic].partitions)

    def delete_topic(self, topic):
        admin = AdminClient(self.client_options)
        admin.delete_topics([topic])[topic].result()
        wait_for(lambda: topic not in admin.list_topics(timeout=10).topics)

    def topic_id(self, topic):
        """As Kafka's own tools write it. librdkafka uses the other alphabet of base 64."""
        admin = AdminClient(self.client_options)
        found = admin.describe_topics(TopicCollection([topic]))[topic].result().topic_id
        return str(found).replace("+", "-").replace("/", "_").encode()

    def topic_config(self, topic):
        admin = AdminClient(self.client_options)
        [config] = admin.describe_configs([ConfigResource("topic", topic)]).values()
        return {name: entry.value for name, entry in config.result().items()}

    def start_worker(self, application="scripted_app", options=(), faults=None, **settings):
        """`faults` is a folder for the scripted faults of this worker alone."""
        log_file = self.folder / f"worker-{len(self.workers)}.log"
        variables = {"FAULT_FOLDER": str(faults or self.folder), "PYTHONPATH": SEARCH_PATH}
        with mock.patch.dict(os.environ, variables):
            worker = WorkerProcess(self.settings | settings, log_file, application, options)
        self.workers.append(self.enter_context(worker))
        self.callback(lambda: print(worker.log))
        return worker

    def wait_for_log(self, worker, text, count=1):
        wait_for(lambda: worker.log.count(text) >= count or worker.check_running())

    def web_address(self, worker):
        self.wait_for_log(worker, "metrics are at")
        return web_address(worker)

    def run(self, *arguments, given=b"", program="stream-norm", **settings):
        """Run a command with this test's settings."""
        settings = self.settings | settings
        variables = {f"STREAM_NORM_{name.upper()}": str(value) for name, value in settings.items()}
        return subprocess.run(
            [Path(sys.executable).with_name(program), *arguments],
            input=given,
            capture_output=True,
            env=os.environ | variables | {"PYTHONPATH": SEARCH_PATH},
            timeout=2 * PATIENCE_SECONDS,
        )

    def producer(self, options=None):
        return Producer(self.client_options | {"enable.idempotence": True} | (options or {}))

    def send(self, *records, options=None):
        """A record is a value, for partition 0, or the arguments of `Producer.produce`."""
        producer, errors = self.producer(options), []
        producer.list_topics(self.input, 10)
        for record in records:
            arguments = record if isinstance(record, dict) else {"value": record, "partition": 0}
            producer.produce(
                self.input, on_delivery=lambda error, _: errors.append(error), **arguments
            )
        producer.flush(PATIENCE_SECONDS)
        assert errors == [None] * len(records)

    def partitions(self, topic):
        found = self._reader.list_topics(topic, 10).topics[topic].partitions
        return [TopicPartition(topic, partition, 0) for partition in sorted(found)]

    def read(self, topic):
        """Everything in the topic, each partition in order."""
        partitions = self.partitions(topic)
        self._reader.assign(partitions)
        messages, ended = [], set()
        while len(ended) < len(partitions):
            message = self._reader.poll(PATIENCE_SECONDS)
            if message.error():
                assert message.error().code() == KafkaError._PARTITION_EOF
                ended.add(message.partition())
            else:
                messages.append(message)
        self._reader.unassign()
        return messages

    def output_numbers(self):
        return sorted(map(int, values(self.read(self.output))))

    def committed(self):
        """The sum of the group's committed offsets. It waits for an open transaction."""
        offsets = self._reader.committed(self.partitions(self.input), PATIENCE_SECONDS)
        return sum(max(0, entry.offset) for entry in offsets)

    def wait_for_commit(self, total):
        def is_committed():
            # A broker that has just started is not yet the coordinator.
            with suppress(KafkaException):
                return self.committed() >= total

        wait_for(lambda: is_committed() or self.workers[-1].check_running())

    def hold_output(self, name="hold"):
        (self.folder / name).touch()

    def wait_until_held(self):
        marker = self.folder / "holding"
        wait_for(lambda: marker.exists() or self.workers[-1].check_running())

    def release_output(self, name="hold"):
        (self.folder / name).unlink()

    def start_sound_worker(self, **settings):
        """One that the scripted faults leave alone."""
        (self.folder / "sound").mkdir(exist_ok=True)
        return self.start_worker(faults=self.folder / "sound", **settings)
