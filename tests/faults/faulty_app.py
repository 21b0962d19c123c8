"""The real worker, whose core raises on a marked post, and which the run can halt at set points.

Its sequence numbers soon wrap. BREAK names a safeguard to take away, to show that the run sees it.
"""

import os
import signal
from contextlib import suppress
from pathlib import Path

from aiokafka import AIOKafkaClient
from aiokafka.errors import GroupLoadInProgressError

from stream_norm import Normalizer, app
from stream_norm.service.hooks.requests import FencedOffsetCommit, StableOffsetFetch
from stream_norm.service.hooks.transactions import TransactionalProducer
from stream_norm.service.worker.delivery import Delivery
from tests.faults import marks
from tests.service.late_sequences import start_sequences_late

__all__ = ["app"]

BREAK = os.environ.get("BREAK")
real_normalize = Normalizer.normalize_with_hashtags
real_send = AIOKafkaClient.send
real_deliver, real_write = Delivery.deliver, Delivery._write
real_commit = TransactionalProducer.commit_transaction


def claim(name):
    """Only one worker can take a file."""
    with suppress(FileNotFoundError):
        return Path(name).rename(f"{name}.{os.getpid()}")


def halt_at(point):
    if claim(point):
        os.kill(os.getpid(), signal.SIGSTOP)


def fragile_normalize(normalizer, text, *more):
    if text == marks.POISON:
        raise ZeroDivisionError("planted by the fault run")
    return real_normalize(normalizer, text, *more)


async def deliver(delivery, step, consumer):
    if BREAK == "commit-order":
        consumer.commit_soon(step.fetch, step.reached)
    if step.outputs:
        halt_at(marks.BEFORE_WRITING)
    await real_deliver(delivery, step, consumer)


async def write(delivery, step, producer):
    written = await real_write(delivery, step, producer)
    if step.outputs:
        halt_at(marks.BEFORE_COMMITTING)
    if app.settings.delivery == "at_least_once":
        halt_at(marks.IN_COMMIT)
    return written


async def commit(producer):
    halt_at(marks.IN_COMMIT)
    await real_commit(producer)


async def send(client, node, request, **options):
    if isinstance(request, FencedOffsetCommit) and BREAK == "fencing":
        request.generation, request.member_id = -1, ""
    if isinstance(request, StableOffsetFetch) and BREAK == "stable-offsets":
        request.require_stable = False
    response = await real_send(client, node, request, **options)
    if isinstance(request, StableOffsetFetch) and claim(marks.COORDINATOR_ERROR):
        response.topics, response.error_code = [], GroupLoadInProgressError.errno
    return response


Normalizer.normalize_with_hashtags = fragile_normalize
AIOKafkaClient.send = send
Delivery.deliver, Delivery._write = deliver, write
TransactionalProducer.commit_transaction = commit
start_sequences_late(500)
