"""Asks for a group's committed offsets.

aiokafka takes a coordinator's error for "none committed", and does not wait for a transaction that
is about to commit newer ones. Either would have records read again.
"""

from collections.abc import Collection
from typing import Any

from aiokafka import AIOKafkaConsumer, OffsetAndMetadata, TopicPartition, errors
from aiokafka.protocol.commit import OffsetFetchRequest

from stream_norm.service.hooks.requests import StableOffsetFetch

_COORDINATOR_HAS_MOVED = (errors.NotCoordinatorError, errors.CoordinatorNotAvailableError)


async def fetch_committed(
    coordinator: Any, partitions: Collection[TopicPartition]
) -> dict[TopicPartition, OffsetAndMetadata]:
    """The caller tries again after a retriable error."""
    topics = [
        (name, [one.partition for one in partitions if one.topic == name])
        for name in {one.topic for one in partitions}
    ]
    request = StableOffsetFetch(coordinator.group_id, topics, True)
    response = await coordinator._send_req(
        request.or_else(OffsetFetchRequest(coordinator.group_id, topics))
    )
    _check(coordinator, getattr(response, "error_code", 0))
    committed = {}
    for topic, entries in response.topics:
        for index, offset, *_, metadata, code in entries:
            _check(coordinator, code)
            if offset >= 0:
                committed[TopicPartition(topic, index)] = OffsetAndMetadata(offset, metadata)
    return committed


async def committed_metadata(consumer: AIOKafkaConsumer, partition: TopicPartition) -> str | None:
    """The public `committed` gives only the offset."""
    found = await consumer._coordinator.fetch_committed_offsets([partition])
    return found[partition].metadata if partition in found else None


def _check(coordinator: Any, code: int) -> None:
    error = errors.for_code(code)
    if error in _COORDINATOR_HAS_MOVED:
        coordinator.coordinator_dead()
    if code:
        raise error(coordinator.group_id)
