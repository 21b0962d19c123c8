"""The real worker, with a pipeline that each record's value instructs, and a faulty network.

While the file `hold` is in the folder that FAULT_FOLDER names, produce requests wait, and the file
`holding` says so. While `reject` is there, they fail. `hold-queue` and `hold-offsets` do to the
agent's queue and to offset requests what `hold` does to produce requests.
"""

import asyncio
import os
from pathlib import Path

from aiokafka import AIOKafkaClient, TopicPartition
from aiokafka.errors import TopicAuthorizationFailedError
from aiokafka.protocol.offset import OffsetRequest, OffsetResetStrategy
from aiokafka.protocol.produce import ProduceRequest
from mode.utils.queues import ThrowableQueue

from stream_norm.errors import BadInputError
from stream_norm.pipeline.pipeline import BadPageError, Pipeline
from stream_norm.service.worker.agent import create_app
from stream_norm.settings import load_settings

FAULTS = Path(os.environ["FAULT_FOLDER"])
real_send = AIOKafkaClient.send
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
    if isinstance(request, OffsetRequest):
        await hold("hold-offsets")
    if isinstance(request, ProduceRequest):
        await hold("hold")
        if (FAULTS / "reject").exists():
            raise TopicAuthorizationFailedError
    return await real_send(client, node, request, **options)


class ScriptedPipeline(Pipeline):
    def preload(self):
        AIOKafkaClient.send = faulty_send

    def process(self, value):
        match value.split():
            case [b"skip"]:
                return []
            case [b"reset"]:
                (FAULTS / "hold-offsets").touch()
                lose_position()
                return []
            case [b"bad", *_]:
                raise BadInputError("not a post")
            case [b"partly"]:
                raise BadPageError("item 2 is bad", [b"ONE", b"THREE"])
            case [b"bug", *_]:
                raise KeyError(value)
            case [b"grow", size]:
                return [b"x" * int(size)]
            case words:
                return [word.upper() for word in words]


if (FAULTS / "hold-queue").exists():
    ThrowableQueue.get = slow_get
settings = load_settings()
app = create_app(settings, ScriptedPipeline(settings))
# Makes Faust resume and seek after the first fetch, where it would otherwise be a race.
app.conf.stream_recovery_delay = 0.3
