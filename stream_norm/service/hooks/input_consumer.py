"""The consumer of the input topic, which notices when the topic changes under it.

Each assignment is tied to the topic's id. Fetches name the topic by it and commits record it, so no
offset is ever applied to another topic of the same name.
"""

import asyncio
import logging
from collections.abc import Callable, Collection
from typing import Any

from aiokafka import AIOKafkaClient, AIOKafkaConsumer, OffsetAndMetadata, TopicPartition
from aiokafka.errors import KafkaConnectionError, KafkaError, OffsetOutOfRangeError
from aiokafka.protocol.fetch import FetchRequest

from stream_norm.service.hooks.error_codes import WRONG_TOPIC_ID, may_pass
from stream_norm.service.hooks.fetch import Fetch, Member, Place
from stream_norm.service.hooks.offsets import fetch_committed
from stream_norm.service.hooks.requests import FetchById
from stream_norm.service.hooks.topic_ids import describe_topic

_RETRY_SECONDS = 0.5

logger = logging.getLogger(__name__)


class InputConsumer(AIOKafkaConsumer):  # type: ignore[misc]
    """`note_missed` is told how many records were deleted before they could be read."""

    def __init__(self, topic: str, note_missed: Callable[[int], None], **options: Any) -> None:
        super().__init__(**options)
        self._client.send = self._send
        self._topic, self._note_missed = topic, note_missed
        self._topic_id: str | None = None
        self._knows_topic_id = False
        self._member = Member(self._group_id, 0, "none")
        # Where the next fetch starts, as far as the agent or the group knows.
        self._places: dict[TopicPartition, Place] = {}
        self._out_of_range: dict[int, int] = {}
        self._in_hand: Fetch | None = None

    async def start(self) -> None:
        while self._fetcher is None:
            try:
                await super().start()
            except KafkaConnectionError:
                await asyncio.sleep(_RETRY_SECONDS)
        self._coordinator._do_fetch_commit_offsets = self._load_offsets

    def begin_assignment(self) -> None:
        """The member is noted now: one that is thrown out later has no name, and passes fences."""
        coordinator = self._coordinator
        self._member = Member(self._group_id, coordinator.generation, coordinator.member_id)
        self._knows_topic_id, self._places, self._out_of_range = False, {}, {}

    def start_over(self) -> None:
        """Give no more records until the group has been joined again, at its committed offsets."""
        self._subscription.begin_reassignment()
        self._coordinator.request_rejoin()

    async def take(self) -> Fetch | None:
        """Wait up to a second for records. Those of the last call must all be dealt with."""
        self._in_hand = None
        records = await self._records()
        if self._subscription.reassignment_in_progress:
            return None
        fetch = Fetch({}, {}, {}, self._topic_id, self._member)
        for partition, position in self._positions().items():
            start, taken = self._places.get(partition), records.get(partition, [])
            if taken or start is None or start.offset != position:
                first = taken[0].offset if taken else position
                fetch.by_partition[partition] = taken
                resumes = start is not None and start.offset == first
                fetch.reached[partition] = self._places[partition] if resumes else Place(first)
                fetch.ends[partition] = self._places[partition] = Place(position)
        self._in_hand = fetch if fetch.ends else None
        return self._in_hand

    async def measure_lag(self) -> dict[int, int]:
        """Asks the broker, since the ends that came with a fetch go stale in a stuck worker."""
        # A worker without partitions still wants to know whether the broker answers.
        ends = await self.end_offsets(list(self.assignment()) or [TopicPartition(self._topic, 0)])
        positions = self._positions()
        if self._in_hand is not None:
            positions |= {one: place.offset for one, place in self._in_hand.reached.items()}
        known = ends.keys() & positions.keys()
        return {one.partition: max(0, ends[one] - positions[one]) for one in known}

    async def close_connections(self) -> None:
        await self._client.close()

    def _positions(self) -> dict[TopicPartition, int]:
        """The public `position` would wait, and take the errors that are meant for a fetch."""
        states = {
            partition: self._subscription.subscription.assignment.state_value(partition)
            for partition in self.assignment()
        }
        return {one: state.position for one, state in states.items() if state.has_valid_position}

    async def _records(self) -> Any:
        # aiokafka would go on giving empty fetches.
        if self._fetcher.error_future.done():
            self._fetcher.error_future.result()
        try:
            return await self.getmany(timeout_ms=1000)
        except KafkaError as error:
            if not may_pass(error) or self._coordinator._coordination_task.done():
                raise
            logger.warning("Joining the group again after %r", error)
            self.start_over()
            await asyncio.sleep(_RETRY_SECONDS)
            return {}

    async def _load_offsets(
        self, partitions: Collection[TopicPartition]
    ) -> dict[TopicPartition, OffsetAndMetadata]:
        """Comes before the first fetch from any of these partitions."""
        if not self._knows_topic_id:
            topic_id = (await describe_topic(self, self._topic)).id
            if self._topic_id not in (None, topic_id):
                logger.warning(
                    "%s was made anew, and is read from its start; "
                    "what the old topic held unread is lost",
                    self._topic,
                )
            self._topic_id, self._knows_topic_id = topic_id, True
        valid = {}
        for partition, commit in (await fetch_committed(self._coordinator, partitions)).items():
            if place := Place.from_commit(commit, self._topic_id):
                valid[partition], self._places[partition] = commit, place
        return valid

    async def _send(self, node: int, request: Any, **options: Any) -> Any:
        if not isinstance(request, FetchRequest):
            return await AIOKafkaClient.send(self._client, node, request, **options)
        offsets = {index: offset for index, offset, _ in request.topics[0][1]}
        for index in offsets.keys() & self._out_of_range.keys():
            self._report_jump(index, self._out_of_range.pop(index), offsets[index])
        topic_id = self._topic_id
        if topic_id is not None:
            request = FetchById.in_place_of(request, topic_id)
        response = await AIOKafkaClient.send(self._client, node, request, **options)
        answers = [answer for _, answers in response.topics for answer in answers]
        response.topics = [(self._topic, answers)]
        for index, code, *_ in answers:
            if code == OffsetOutOfRangeError.errno:
                self._out_of_range[index] = offsets[index]
        if any(code in WRONG_TOPIC_ID for _, code, *_ in answers):
            await self._client.force_metadata_update()
            if (await describe_topic(self, self._topic)).id != topic_id:
                self.start_over()
            await asyncio.sleep(_RETRY_SECONDS)
        return response

    def _report_jump(self, partition: int, wanted: int, found: int) -> None:
        where = f"{self._topic}, partition {partition}"
        if found > wanted:
            self._note_missed(found - wanted)
            logger.error(
                "%s: offsets %d to %d were deleted before they were read; "
                "lengthen the topic's retention, or add workers",
                *(where, wanted, found - 1),
            )
        elif found < wanted:
            logger.warning("%s ends before offset %d, and is read from its start", where, wanted)
