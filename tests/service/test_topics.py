"""Topics with settings of their own, which the embedded broker cannot have."""

import asyncio
import shutil
import subprocess
import time

import pytest
from aiokafka import AIOKafkaClient
from aiokafka.protocol.fetch import FetchRequest

from stream_norm.service.hooks.packing import BatchHeader
from tests.local_kafka.launcher import KafkaNode
from tests.service.harness import PARTITIONS, header, values, wait_for

pytestmark = pytest.mark.real_kafka
CONTROL = 0x20


def test_another_partition_count_does_not_scatter_or_reorder_a_key(harness):
    harness.create_topic(harness.output, partitions=7)
    records = [
        {"key": b"key-%d" % (number % 30), "value": b"%d" % number} for number in range(3000)
    ]
    harness.send(*records, b"keyless")
    harness.start_worker()
    harness.wait_for_commit(3001)

    # librdkafka shows where a Java client would put each key.
    java_like = harness.producer({"partitioner": "murmur2"})
    for number in range(30):
        java_like.produce(harness.output, b"-1", b"key-%d" % number)
    java_like.flush()
    output = harness.read(harness.output)
    for number in range(30):
        messages = [message for message in output if message.key() == b"key-%d" % number]
        assert list(map(int, values(messages))) == [*range(number, 3000, 30), -1]
        assert len({message.partition() for message in messages}) == 1
    assert b"KEYLESS" in values(output)
    assert len(harness.partitions(harness.dead)) == PARTITIONS


def test_aborted_transaction_does_not_come_out_or_stall_commits(harness):
    producer = harness.producer({"transactional.id": harness.input})
    producer.init_transactions()
    for value in (b"one", b"aborted", b"two"):
        producer.begin_transaction()
        producer.produce(harness.input, value, partition=0)
        producer.flush()
        (producer.abort_transaction if value == b"aborted" else producer.commit_transaction)()
    harness.start_worker()
    harness.wait_for_commit(5)
    assert values(harness.read(harness.output)) == [b"ONE", b"TWO"]


def test_gaps_of_a_compacted_input_do_not_stall_commits(harness):
    harness.input = harness.settings["input_topic"] = f"{harness.input}.compacted"
    config = {"cleanup.policy": "compact", "segment.ms": "1", "min.cleanable.dirty.ratio": "0"}
    harness.create_topic(harness.input, partitions=1, config=config)
    keys = [b"a", b"b", b"b", b"b", b"c", b"c"]
    harness.send(*({"key": key, "value": b"%d" % offset} for offset, key in enumerate(keys)))
    harness.send({"key": b"new segment", "value": b"6"})
    wait_for(lambda: len(harness.read(harness.input)) == 4)
    harness.start_worker()
    harness.wait_for_commit(7)
    assert sorted(values(harness.read(harness.output))) == [b"0", b"3", b"5", b"6"]


def test_records_that_the_broker_refuses_do_not_take_their_batch_along(harness, delivery):
    harness.input = harness.settings["input_topic"] = f"{harness.input}.lenient"
    harness.create_topic(harness.input, 1, {"message.timestamp.after.max.ms": str(2**62)})
    strict = {"max.message.bytes": "10000", "message.timestamp.after.max.ms": "60000"}
    harness.create_topic(harness.output, 1, strict | {"cleanup.policy": "compact"})
    harness.create_topic(harness.dead, 1, strict)
    refused = [
        {"key": b"large", "value": b"grow:20000"},
        {"key": b"future", "value": b"future", "timestamp": int(time.time() + 86_400) * 1000},
        {"key": None, "value": b"keyless"},
    ]
    good = [{"key": b"%d" % number, "value": b"%d" % number} for number in range(900)]
    harness.send(*good[:300], refused[0], *good[300:600], *refused[1:], *good[600:])
    harness.start_worker()
    harness.wait_for_commit(903)

    assert values(harness.read(harness.output)) == [record["value"] for record in good]
    causes = {letter.value(): header(letter, "error") for letter in harness.read(harness.dead)}
    assert causes == {
        b"grow:20000": b"the output was refused: MESSAGE_SIZE_TOO_LARGE",
        b"future": b"the output was refused: INVALID_TIMESTAMP",
        b"keyless": b"the output was refused: INVALID_RECORD",
    }


def test_control_batch_that_compaction_has_emptied_does_not_stop_the_stream(harness):
    harness.input = harness.settings["input_topic"] = f"{harness.input}.compacted"
    config = {"cleanup.policy": "compact", "segment.ms": "1", "min.cleanable.dirty.ratio": "0"}
    harness.create_topic(harness.input, 1, config | {"delete.retention.ms": "1"})
    # Kafka keeps the last batch of a producer, even empty. Here a new epoch makes that a marker.
    for _ in range(2):
        producer = harness.producer({"transactional.id": harness.input})
        producer.init_transactions()
        producer.begin_transaction()
        producer.produce(harness.input, b"aborted", b"key")
        producer.flush()
        time.sleep(0.1)
    producer = harness.producer({"transactional.id": harness.input})
    producer.init_transactions()

    def has_empty_control_batch():
        harness.send({"key": b"key", "value": b"last"})
        time.sleep(0.3)
        headers = asyncio.run(batch_headers(harness.settings["broker"], harness.input))
        return any(one.attributes & CONTROL and not one.records for one in headers)

    wait_for(has_empty_control_batch)
    harness.start_worker()
    harness.wait_for_commit(harness.read(harness.input)[-1].offset() + 1)
    assert set(values(harness.read(harness.output))) == {b"LAST"}


async def batch_headers(broker, topic):
    client = AIOKafkaClient(bootstrap_servers=broker)
    await client.bootstrap()
    request = FetchRequest(0, 1, 2**20, 0, [(topic, [(0, 0, 2**20)])])
    batches = (await client.send(client.get_random_node(), request)).topics[0][1][0][-1]
    await client.close()
    headers = []
    while batches:
        headers.append(BatchHeader.of(batches))
        batches = batches[12 + headers[-1].length :]
    return headers


@pytest.mark.skipif(not shutil.which("kcat"), reason="needs kcat, which sends any header name")
def test_header_name_that_is_not_utf8_does_not_stop_the_stream(harness):
    harness.send(b"before")
    kcat = ["kcat", "-P", "-b", harness.settings["broker"], "-t", harness.input, "-p", "0"]
    for codec in ("none", "gzip"):
        subprocess.run([*kcat, "-z", codec, "-H", b"caf\xe9=1"], input=b"a" * 200, check=True)
    harness.send(b"after")
    harness.start_worker()
    harness.wait_for_commit(4)
    output = harness.read(harness.output)
    assert values(output) == [b"BEFORE", b"A" * 200, b"A" * 200, b"AFTER"]
    assert header(output[1], "caf\ufffd") == header(output[2], "caf\ufffd") == b"1"


def test_refusal_to_join_the_group_does_not_leave_the_worker_hanging(harness):
    properties = {"group.min.session.timeout.ms": "20000"}
    with KafkaNode(harness.folder / "kafka", properties=properties) as node:
        worker = harness.start_worker(broker=node.address)
        assert wait_for(worker.process.poll) == 1
    assert "InvalidSessionTimeout" in worker.log


def test_topics_that_cannot_be_created_are_named(harness):
    # Kafka refuses a name that differs from another only in '.' and '_'.
    colliding = harness.input.replace(".", "_")
    worker = harness.start_worker(output_topic=colliding)
    assert wait_for(worker.process.poll) == 1
    assert f"could not be created: {colliding} (" in worker.log
    assert "Traceback" not in worker.log
