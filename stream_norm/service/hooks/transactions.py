"""Transactions whose offsets only a current member of the group can commit.

aiokafka's own commit names no member, so it would be accepted from a worker that was paused and has
long lost its partitions.
"""

from contextlib import suppress
from typing import Any

from aiokafka import OffsetAndMetadata, TopicPartition
from aiokafka.errors import IncompatibleBrokerVersion, for_code
from aiokafka.producer.sender import TxnOffsetCommitHandler

from stream_norm.service.hooks.error_codes import LEFT_BEHIND
from stream_norm.service.hooks.fetch import Member
from stream_norm.service.hooks.producer import Producer
from stream_norm.service.hooks.requests import FencedOffsetCommit


class TransactionalProducer(Producer):
    """Starting one aborts whatever an earlier one with the same id has left open."""

    async def start(self) -> None:
        await self.client.bootstrap()
        connection = await self.client._get_conn(self.client.get_random_node())
        if connection is not None and not FencedOffsetCommit.is_among(connection._versions):
            raise IncompatibleBrokerVersion("the broker lacks the transactions of Kafka 2.5")
        await self._sender.start()

    async def commit_with(
        self, offsets: dict[TopicPartition, OffsetAndMetadata], member: Member
    ) -> None:
        self._sender.member = member
        await self.send_offsets_to_transaction(offsets, member.group)
        await self.commit_transaction()

    async def discard(self) -> None:
        await super().discard()
        outcome = self._txn_manager.wait_for_transaction_end()
        # Or asyncio would log the error once more.
        if outcome is not None and outcome.done():
            with suppress(Exception):
                outcome.result()


class FencedCommitHandler(TxnOffsetCommitHandler):  # type: ignore[misc]
    def create_request(self) -> Any:
        manager, member = self._sender._txn_manager, self._sender.member
        [topic] = {partition.topic for partition in self._offsets}
        entries = [
            (partition.partition, offset, -1, metadata)
            for partition, (offset, metadata) in self._offsets.items()
        ]
        producer = manager.producer_id, manager.producer_epoch
        sender = member.generation, member.id, None
        return FencedOffsetCommit(
            manager.transactional_id, member.group, *producer, *sender, [(topic, entries)]
        )

    def handle_response(self, response: Any) -> float | None:
        for _, code in response.errors[0][1]:
            if (error := for_code(code)) in LEFT_BEHIND:
                self._sender._txn_manager.error_transaction(error(self._group_id))
                return None
        backoff: float | None = super().handle_response(response)
        return backoff
