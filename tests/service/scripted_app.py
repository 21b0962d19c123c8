"""The real worker, with a processor that each record's value instructs, and a faulty network.

While the file `hold` is in the folder that FAULT_FOLDER names, produce requests wait, and the file
`holding` says so. While `reject` is there, they fail.
"""

import asyncio
import os
from pathlib import Path

from aiokafka import AIOKafkaClient
from aiokafka.errors import TopicAuthorizationFailedError
from aiokafka.protocol.produce import ProduceRequest

from stream_norm.errors import BadInputError
from stream_norm.feeds.pipeline import BadPageError
from stream_norm.service.agent import create_app
from stream_norm.settings import load_settings

FAULTS = Path(os.environ["FAULT_FOLDER"])
real_send = AIOKafkaClient.send


async def faulty_send(client, node, request, **options):
    if isinstance(request, ProduceRequest):
        while (FAULTS / "hold").exists():
            (FAULTS / "holding").touch()
            await asyncio.sleep(0.02)
        if (FAULTS / "reject").exists():
            raise TopicAuthorizationFailedError
    return await real_send(client, node, request, **options)


class ScriptedProcessor:
    def preload(self):
        AIOKafkaClient.send = faulty_send

    def process(self, value):
        match value.split():
            case [b"skip"]:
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


app = create_app(load_settings(), ScriptedProcessor())
# Makes Faust resume and seek after the first fetch, where it would otherwise be a race.
app.conf.stream_recovery_delay = 0.3
