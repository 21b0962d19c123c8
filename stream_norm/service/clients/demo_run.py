"""Sends events through the real worker on the embedded broker, and collects what comes out."""

import asyncio
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition

from stream_norm.kafka_settings import SASL_SETTINGS, SSL_SETTINGS, KafkaSettings
from stream_norm.service.clients.embedded_broker import embedded_broker
from stream_norm.service.clients.process import WorkerProcess
from stream_norm.service.clients.publisher import Event, open_publisher
from stream_norm.service.errors import WorkerError
from stream_norm.service.kafka.cluster import connection_options
from stream_norm.service.kafka.messages import SOURCE_OFFSET, SOURCE_PARTITION
from stream_norm.service.kafka.reader import read_all

_PATIENCE_SECONDS = 120
_POLL_SECONDS = 0.1
# The user's own values of these are meant for a real cluster.
_DEMO_SETTINGS = {
    **dict.fromkeys(SASL_SETTINGS + SSL_SETTINGS, ""),
    "delivery": "at_least_once",
    "security_protocol": "PLAINTEXT",
    "web_enabled": False,
    "log_format": "text",
}


class Outcome(NamedTuple):
    """An event with its outputs and dead letters; with neither, it was skipped."""

    event: Event
    records: list[ConsumerRecord]


def run_demo(events: list[Event], settings: KafkaSettings) -> list[Outcome]:
    with embedded_broker() as address, tempfile.TemporaryDirectory() as folder:
        own = {"broker": address, **_DEMO_SETTINGS}
        settings = settings.model_copy(update=own)
        with WorkerProcess(own, Path(folder, "worker.log")) as worker:
            with open_publisher(settings) as publish:
                positions = publish(events)
            asyncio.run(_wait_for_commits(settings, positions, worker))
        by_source = defaultdict(list)
        for topic in (settings.output_topic, settings.dead_letter_topic):
            for record in asyncio.run(read_all(settings, topic)):
                headers = dict(record.headers)
                by_source[int(headers[SOURCE_PARTITION]), int(headers[SOURCE_OFFSET])].append(
                    record
                )
    return [Outcome(event, by_source[at]) for event, at in zip(events, positions, strict=True)]


async def _wait_for_commits(
    settings: KafkaSettings, positions: list[tuple[int, int]], worker: WorkerProcess
) -> None:
    # This consumer subscribes to nothing, so it does not join the worker's group.
    observer = AIOKafkaConsumer(
        **connection_options(settings), group_id=settings.group, enable_auto_commit=False
    )
    try:
        async with observer, asyncio.timeout(_PATIENCE_SECONDS):
            for number, last_offset in dict(positions).items():
                partition = TopicPartition(settings.input_topic, number)
                while (await observer.committed(partition) or 0) <= last_offset:
                    worker.check_running()
                    await asyncio.sleep(_POLL_SECONDS)
    except TimeoutError as error:
        raise WorkerError(f"the worker did not finish in {_PATIENCE_SECONDS} s") from error
