"""Mends aiokafka for the whole process."""

from functools import partial
from typing import Any

import aiokafka.client
import aiokafka.errors
import aiokafka.producer.sender
from aiokafka import TopicPartition
from aiokafka.conn import OAuthAuthenticator
from aiokafka.consumer import fetcher
from aiokafka.consumer.group_coordinator import GroupCoordinator
from aiokafka.producer.transaction_manager import TransactionManager
from aiokafka.protocol.metadata import MetadataRequest

from stream_norm.service.hooks import unpacking
from stream_norm.service.hooks.error_codes import ADDED_ERRORS
from stream_norm.service.hooks.offsets import fetch_committed
from stream_norm.service.hooks.transactions import FencedCommitHandler

_stock_oauth_step = OAuthAuthenticator.step


def patch_aiokafka() -> None:
    aiokafka.errors.kafka_errors.update(ADDED_ERRORS)
    # Or asking about a deleted topic would bring it back, with the broker's default settings.
    aiokafka.client.MetadataRequest = partial(MetadataRequest, allow_auto_topic_creation=False)
    aiokafka.producer.sender.TxnOffsetCommitHandler = FencedCommitHandler
    fetcher.MemoryRecords = unpacking.Batches
    fetcher.Fetcher.fetched_records = unpacking.fetch_within_room
    fetcher.FetchResult.getall = unpacking.take_within_room
    fetcher.PartitionRecords._contains_abort_marker = unpacking.is_abort_marker
    GroupCoordinator._do_fetch_commit_offsets = fetch_committed
    OAuthAuthenticator.step = _oauth_step
    TransactionManager.increment_sequence_number = _advance_sequence


def _advance_sequence(manager: Any, partition: TopicPartition, count: int) -> None:
    """Kafka's numbers wrap to 0. aiokafka's would turn negative, and every batch be refused."""
    manager._sequence_numbers[partition] = (manager._sequence_numbers[partition] + count) % 2**31


async def _oauth_step(authenticator: Any, answer: bytes | None) -> Any:
    """A broker answers a good token with nothing. aiokafka takes any answer for a welcome."""
    if answer:
        authenticator._sasl_oauth_token_provider.forget()
        raise aiokafka.errors.SaslAuthenticationFailed(answer.decode(errors="replace"))
    return await _stock_oauth_step(authenticator, answer)
