"""Remembers the output of a post that took so long that the group may have dropped the worker.

Compiled code lets no heartbeat through. Such a post cannot be committed the first time, and without
this it would be as slow every time that it is read again.
"""

import logging
from time import monotonic

from aiokafka import ConsumerRecord

from stream_norm.feeds.items import Item
from stream_norm.pipeline.pipeline import Pipeline

# One for each partition of a worker is enough, and fewer only take longer.
_MOST_REMEMBERED = 16

logger = logging.getLogger(__name__)


class SlowPosts:
    def __init__(self, pipeline: Pipeline, session_timeout: float) -> None:
        self._pipeline = pipeline
        self._slow_seconds = session_timeout / 2
        self._outputs: dict[tuple[int, ...], bytes] = {}

    def output(self, record: ConsumerRecord, number: int, item: Item) -> tuple[bytes, bool]:
        """The output of a record's item, and whether it was remembered."""
        key = record.partition, record.offset, number, hash(record.value)
        if key in self._outputs:
            return self._outputs[key], True
        started = monotonic()
        value = self._pipeline.record(item)
        if (seconds := monotonic() - started) > self._slow_seconds:
            logger.warning(
                "A post at partition %d, offset %d took %.0f s; "
                "give the worker more CPU, or raise session_timeout",
                *(record.partition, record.offset, seconds),
            )
            self._outputs[key] = value
            if len(self._outputs) > _MOST_REMEMBERED:
                del self._outputs[next(iter(self._outputs))]
        return value, False
