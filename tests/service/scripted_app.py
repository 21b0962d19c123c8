"""The real worker, with a pipeline that each record's value instructs, and a faulty network.

Files in the folder that FAULT_FOLDER names set the faults. While `hold` is there, produce requests
wait, and the file `holding` says so. `hold-queue` does that to the agent's queue, and each of HOLDS
to its request. While `reject` is there, produce requests fail. With `coordinator-error`, the next
request for committed offsets fails. With `late-sequence`, sequence numbers start near their end.
While `leaderless` is there, the first output partition has no leader, and its batches expire.
With `old-broker`, the broker seems to know neither topic ids nor fenced commits.
While `hold-start` is there, a worker that has done its imports does not join its group.
"""

import asyncio
import ctypes
import os
import random
import time
from pathlib import Path

from aiokafka import AIOKafkaClient, TopicPartition
from aiokafka.cluster import ClusterMetadata
from aiokafka.conn import AIOKafkaConnection
from aiokafka.errors import NotCoordinatorError, TopicAuthorizationFailedError
from aiokafka.producer.message_accumulator import MessageBatch
from aiokafka.protocol.commit import OffsetCommitRequest
from aiokafka.protocol.offset import OffsetRequest, OffsetResetStrategy
from aiokafka.protocol.produce import ProduceRequest
from aiokafka.protocol.transaction import EndTxnRequest
from mode.utils.queues import ThrowableQueue

from stream_norm.errors import BadInputError
from stream_norm.pipeline.pipeline import Pipeline
from stream_norm.service.hooks.requests import FencedOffsetCommit, StableOffsetFetch
from stream_norm.service.worker.agent import create_app
from stream_norm.settings import load_settings
from tests.service.late_sequences import start_sequences_late

FAULTS = Path(os.environ["FAULT_FOLDER"])
SLOW_SECONDS = 0.3
HOLDS = {
    ProduceRequest: "hold",
    OffsetRequest: "hold-offsets",
    OffsetCommitRequest: "hold-commit",
    FencedOffsetCommit: "hold-commit",
    EndTxnRequest: "hold-end",
}
real_send = AIOKafkaClient.send
# The newest Fetch, Metadata, OffsetFetch and TxnOffsetCommit of Kafka 2.3, by their keys.
OLD_VERSIONS = {1: 11, 3: 8, 9: 5, 28: 2}
real_lookup = AIOKafkaConnection._do_version_lookup
real_leader = ClusterMetadata.leader_for_partition
real_get = ThrowableQueue.get


async def hold(name):
    while (FAULTS / name).exists():
        (FAULTS / "holding").touch()
        await asyncio.sleep(0.02)


async def slow_get(queue):
    while queue.empty():
        await asyncio.sleep(0.02)
    await hold("hold-queue")
    return await real_get(queue)


def lose_position():
    """As aiokafka does when retention has overtaken it."""
    thread = app.consumer._thread
    thread.thread_loop.call_soon_threadsafe(
        thread._consumer._fetcher.request_offset_reset,
        [TopicPartition(app.settings.input_topic, 0)],
        OffsetResetStrategy.LATEST,
    )
    real_check = app.consumer.verify_all_partitions_active

    async def noted_check():
        held = (FAULTS / "holding").exists()
        await real_check()
        if held:
            (FAULTS / "checked").touch()

    app.consumer.verify_all_partitions_active = noted_check


async def faulty_send(client, node, request, **options):
    if type(request) in HOLDS:
        await hold(HOLDS[type(request)])
    if isinstance(request, ProduceRequest) and (FAULTS / "reject").exists():
        raise TopicAuthorizationFailedError
    response = await real_send(client, node, request, **options)
    if isinstance(request, StableOffsetFetch) and (FAULTS / "coordinator-error").exists():
        (FAULTS / "coordinator-error").unlink()
        response.topics, response.error_code = [], NotCoordinatorError.errno
    return response


def faulty_leader(cluster, partition):
    if partition == (settings.output_topic, 0) and (FAULTS / "leaderless").exists():
        return -1
    return real_leader(cluster, partition)


def soon_expired(batch):
    (FAULTS / "holding").touch()
    return True


async def look_up_old_versions(connection):
    await real_lookup(connection)
    for key, newest in OLD_VERSIONS.items():
        connection._versions[key] = connection._versions[key][0], newest


class ScriptedPipeline(Pipeline):
    def preload(self):
        AIOKafkaClient.send = faulty_send
        while (FAULTS / "hold-start").exists():
            (FAULTS / "holding").touch()
            time.sleep(0.02)

    def read(self, value):
        """Each word is an item, but a command takes the rest of the record along."""
        match value.split():
            case [b"skip"]:
                return []
            case [b"reset"]:
                (FAULTS / "hold-offsets").touch()
                lose_position()
                return []
            case [b"bad", *_]:
                raise BadInputError("not a post")
            case [b"bug", *_]:
                raise KeyError(value)
            case words:
                return words

    def record(self, item):
        match item.split(b":"):
            case [b"unusable"] if not (FAULTS / "mended").exists():
                raise BadInputError("not a post")
            case [b"grow", size]:
                return b"x" * int(size)
            case [b"noise", size]:
                return random.Random(0).randbytes(int(size))
            case [b"slow", word]:
                (FAULTS / "working").touch()
                time.sleep(SLOW_SECONDS)
                return word
            case [b"hog", word]:
                # Like compiled code, it keeps other threads from running.
                ctypes.PyDLL(None).sleep(int(settings.session_timeout) + 1)
                return word
            case _:
                return item.upper()


if (FAULTS / "hold-queue").exists():
    ThrowableQueue.get = slow_get
if (FAULTS / "leaderless").exists():
    ClusterMetadata.leader_for_partition, MessageBatch.expired = faulty_leader, soon_expired
if (FAULTS / "old-broker").exists():
    AIOKafkaConnection._do_version_lookup = look_up_old_versions
if (FAULTS / "late-sequence").exists():
    start_sequences_late(100)
settings = load_settings()
app = create_app(settings, ScriptedPipeline(settings))
# Makes Faust resume and seek after the first fetch, where it would otherwise be a race.
app.conf.stream_recovery_delay = 0.3
