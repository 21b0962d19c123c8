"""What the agent is handed, and how far it has got with it."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from aiokafka import ConsumerRecord, OffsetAndMetadata, TopicPartition

# An offset's metadata. Example: topic_id=3kYbs9T0QxK0c1a2r7v4-w item=12 outputs=11
_METADATA = re.compile(r"topic_id=([\w-]*) item=(\d+) outputs=(\d+)")


class Member(NamedTuple):
    """Who the worker was in its group when it was given its partitions."""

    group: str
    generation: int
    id: str


class Place(NamedTuple):
    """The next record of a partition. Of a page, so many items and outputs are done already."""

    offset: int
    item: int = 0
    outputs: int = 0

    def to_commit(self, topic_id: str | None) -> OffsetAndMetadata:
        metadata = f"topic_id={topic_id or ''} item={self.item} outputs={self.outputs}"
        return OffsetAndMetadata(self.offset, metadata)

    @classmethod
    def from_commit(cls, commit: OffsetAndMetadata, topic_id: str | None) -> Self | None:
        """None if the offset is one of an earlier topic of the same name."""
        found = _METADATA.match(commit.metadata or "")
        if found is None:
            return cls(commit.offset)
        if topic_id and found[1] and found[1] != topic_id:
            return None
        return cls(commit.offset, int(found[2]), int(found[3]))


@dataclass(slots=True)
class Fetch:
    """The records of one fetch. A partition may have none, if only its position has moved."""

    by_partition: dict[TopicPartition, list[ConsumerRecord]] = field(repr=False)
    # Where delivery stands, and where it will once the fetch is done.
    reached: dict[TopicPartition, Place]
    ends: dict[TopicPartition, Place]
    topic_id: str | None
    member: Member
    # False once a rebalance, a stop or a failure has come between.
    is_wanted: Callable[[], bool] = lambda: True

    @property
    def size(self) -> int:
        return sum(map(len, self.by_partition.values()))

    def to_commit(
        self, places: Mapping[TopicPartition, Place]
    ) -> dict[TopicPartition, OffsetAndMetadata]:
        return {partition: place.to_commit(self.topic_id) for partition, place in places.items()}
