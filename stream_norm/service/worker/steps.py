"""Normalizes a fetch in steps that are short in time and small in bytes, whatever the posts are.

A stop, a rebalance and a transaction each wait for one step. A step ends between two records, or
inside a page that alone is more than a step's work.
"""

import logging
import math
import traceback
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from time import monotonic

from aiokafka import ConsumerRecord, TopicPartition

from stream_norm.errors import BadInputError
from stream_norm.feeds.items import Item
from stream_norm.kafka_settings import KafkaSettings
from stream_norm.pipeline.pipeline import Pipeline
from stream_norm.service.hooks.fetch import Fetch, Place
from stream_norm.service.hooks.unpacking import CutValue
from stream_norm.service.kafka.messages import REPLAY_ITEMS, Message, Source, selected_items
from stream_norm.service.worker.slow_posts import SlowPosts

# Six times the work of a full fetch of tweets.
_STEP_SECONDS = 0.25
_MOST_STEP_BYTES = 4_000_000
_LEAST_STEP_BYTES = 50_000
# What an output of a page counts for at least, since even a short one takes kilobytes of memory.
_LEAST_OUTPUT_BYTES = 1000
# Well within a transaction's timeout. After a slower delivery, steps are made smaller.
_SLOW_DELIVERY_SECONDS = 2
# A shorter record cannot hold a slow post.
_LONG_RECORD_BYTES = 5000
_NOW = -math.inf

logger = logging.getLogger(__name__)


@dataclass(slots=True)
class PagePart:
    """The items of a page that one step has dealt with. They are numbered from 1."""

    record: ConsumerRecord
    total: int
    start: Place
    items_by_output: dict[int, int] = field(default_factory=dict)
    problems: dict[int, str] = field(default_factory=dict)


@dataclass(slots=True)
class Step:
    fetch: Fetch
    source: Source
    deadline: float
    room: int
    outputs: list[Message] = field(default_factory=list)
    letters: list[Message] = field(default_factory=list)
    pages: list[PagePart] = field(default_factory=list)
    skips: int = 0
    # The offsets to commit once it is written.
    reached: dict[TopicPartition, Place] = field(default_factory=dict)

    @property
    def is_overdue(self) -> bool:
        return monotonic() > self.deadline


class Stepper:
    def __init__(self, pipeline: Pipeline, settings: KafkaSettings) -> None:
        self._pipeline = pipeline
        self._dead_letter_topic = settings.dead_letter_topic
        self._slow_posts = SlowPosts(pipeline, settings.session_timeout)
        self._step_bytes = _MOST_STEP_BYTES
        self._logged_failures: set[type[Exception]] = set()

    def steps(self, fetch: Fetch) -> Iterator[Step]:
        """Deliver each before asking for the next. They end early if the fetch is not wanted."""
        steps = self._all_steps(fetch)
        while fetch.is_wanted() and (step := next(steps, None)):
            made_at = monotonic()
            yield step
            slow = monotonic() - made_at > _SLOW_DELIVERY_SECONDS
            size = self._step_bytes // 2 if slow else self._step_bytes * 2
            self._step_bytes = max(_LEAST_STEP_BYTES, min(size, _MOST_STEP_BYTES))

    def _all_steps(self, fetch: Fetch) -> Iterator[Step]:
        step = self._new_step(fetch)
        for partition, records in fetch.by_partition.items():
            start = fetch.reached[partition]
            for record in records:
                if page := self._take(record, step):
                    place = start if start.offset == record.offset else Place(record.offset)
                    while (place := self._take_part(record, *page, place, step)).item:
                        step.reached[partition] = place
                        yield step
                        step = self._new_step(fetch)
                    # Or two pages would be held at once.
                    del page
                if step.room <= 0 or monotonic() > step.deadline:
                    step.reached[partition] = Place(record.offset + 1)
                    yield step
                    step = self._new_step(fetch)
            step.reached[partition] = fetch.ends[partition]
        yield step

    def _new_step(self, fetch: Fetch) -> Step:
        return Step(fetch, Source(fetch.topic_id), monotonic() + _STEP_SECONDS, self._step_bytes)

    def _take(
        self, record: ConsumerRecord, step: Step
    ) -> tuple[Sequence[Item], set[int] | None] | None:
        """Deal with the record, unless it is a page: then give its items, and those to replay."""
        value = record.value
        if value is None:
            step.outputs.append(step.source.output(record, None))
            return None
        try:
            if type(value) is CutValue:
                raise BadInputError(f"the record has {value.record_bytes:,} bytes")
            items = self._pipeline.read(value)
            if record.headers and record.headers[-1][0] == REPLAY_ITEMS:
                return items, selected_items(record.headers[-1][1], len(items))
            if len(items) > 1:
                return items, None
            if not items:
                step.skips += 1
                return None
            if len(value) > _LONG_RECORD_BYTES:
                value = self._output(record, 1, items[0], step)
            else:
                value = self._pipeline.record(items[0])
            step.outputs.append(step.source.output(record, value))
        except Exception as error:
            step.letters.append(step.source.dead_letter(record, self._cause(record, error)))
        step.room -= len(value)
        return None

    def _take_part(
        self,
        record: ConsumerRecord,
        items: Sequence[Item],
        selected: set[int] | None,
        start: Place,
        step: Step,
    ) -> Place:
        """The page has a step's time and room of its own, so that an ordinary one is not cut."""
        part = PagePart(record, len(items), start)
        step.pages.append(part)
        deadline, size, outputs = monotonic() + _STEP_SECONDS, 0, start.outputs
        for number in range(start.item + 1, len(items) + 1):
            if selected is not None and number not in selected:
                continue
            try:
                value = self._output(record, number, items[number - 1], step)
            except Exception as error:
                part.problems[number] = self._cause(record, error)
            else:
                step.outputs.append(step.source.page_output(record, value, outputs))
                part.items_by_output[outputs] = number
                outputs += 1
                size += max(len(value), _LEAST_OUTPUT_BYTES)
            is_full = size > self._step_bytes or monotonic() > deadline or step.deadline == _NOW
            if is_full and number < len(items):
                return Place(record.offset, number, outputs)
        step.room -= size + (len(record.value) if part.problems else 0)
        return Place(record.offset + 1)

    def _output(self, record: ConsumerRecord, number: int, item: Item, step: Step) -> bytes:
        value, was_remembered = self._slow_posts.output(record, number, item)
        if was_remembered:
            # It must be committed before the next slow post is begun.
            step.deadline = _NOW
        return value

    def _cause(self, record: ConsumerRecord, error: Exception) -> str:
        """Log the first bug of each type, without its message, which may quote the post."""
        if isinstance(error, BadInputError):
            # A page's error would keep the page alive, through the frames that it was raised in.
            error.__traceback__ = None
            return str(error)
        if type(error) not in self._logged_failures:
            self._logged_failures.add(type(error))
            logger.error(
                "%s at partition %d, offset %d; such records go to %s\n%s",
                type(error).__name__,
                record.partition,
                record.offset,
                self._dead_letter_topic,
                "".join(traceback.format_tb(error.__traceback__)),
            )
        return f"internal error: {type(error).__name__}: {error}"
