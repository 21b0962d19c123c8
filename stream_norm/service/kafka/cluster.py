"""Reaching the cluster: connection options, waiting for a broker, and creating topics."""

import asyncio
import logging
from collections.abc import Mapping
from typing import Any

from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.errors import (
    IncompatibleBrokerVersion,
    KafkaError,
    TopicAlreadyExistsError,
    for_code,
)

from stream_norm.kafka_settings import KafkaSettings
from stream_norm.service.errors import BrokerUnreachableError, MissingTopicError
from stream_norm.service.kafka.security import check_access, security_options

_FIRST_RETRY_SECONDS = 0.5
_LONGEST_RETRY_SECONDS = 10.0
_REQUEST_TIMEOUT_MS = 10_000
# A topic that the broker creates on first use takes a moment to show.
_TOPIC_CHECKS = 10
_TOPIC_CHECK_SECONDS = 0.3
_BROKER_DEFAULT = -1

logger = logging.getLogger(__name__)


def connection_options(settings: KafkaSettings) -> dict[str, Any]:
    """The arguments that every aiokafka client shares."""
    identity = {"bootstrap_servers": settings.broker_addresses, "client_id": "stream-norm"}
    return identity | security_options(settings)


async def wait_for_topics(settings: KafkaSettings, topics: list[str]) -> None:
    """Like `ensure_topics`, but wait for as long as no broker answers."""
    delay = _FIRST_RETRY_SECONDS
    while True:
        try:
            return await ensure_topics(settings, topics)
        except BrokerUnreachableError as error:
            logger.warning("%s. Trying again in %g s", error, delay)
        await asyncio.sleep(delay)
        delay = min(2 * delay, _LONGEST_RETRY_SECONDS)


async def ensure_topics(
    settings: KafkaSettings,
    topics: list[str],
    *,
    create: bool = True,
    partitions: int | None = None,
    config: Mapping[str, str] | None = None,
) -> None:
    """Create the topics that are missing, or raise an error that names them."""
    admin = AIOKafkaAdminClient(
        **connection_options(settings), request_timeout_ms=_REQUEST_TIMEOUT_MS
    )
    try:
        await admin.start()
        existing = await admin.list_topics()
        missing = [topic for topic in topics if topic not in existing]
        if missing and not create:
            raise MissingTopicError(f"there is no topic {', '.join(missing)} at {settings.broker}")
        if missing:
            refusals = await _create(
                admin, missing, partitions or settings.topic_partitions, config or {}
            )
            await _wait_until_visible(admin, missing, refusals)
    except (KafkaError, OSError) as error:
        await check_access(settings)
        raise BrokerUnreachableError(
            f"no Kafka broker answers at {settings.broker} ({type(error).__name__}); "
            "start one, or set STREAM_NORM_BROKER"
        ) from error
    finally:
        await admin.close()


async def _create(
    admin: AIOKafkaAdminClient, topics: list[str], partitions: int, config: Mapping[str, str]
) -> dict[str, str]:
    """Return the cause for each topic that the cluster would not create."""
    wanted = [NewTopic(name, partitions, _BROKER_DEFAULT, {}, dict(config)) for name in topics]
    try:
        response = await admin.create_topics(wanted)
    # aiokafka raises AttributeError when the cluster names no controller, as the embedded one does.
    except (IncompatibleBrokerVersion, AttributeError):
        return dict.fromkeys(topics, "the broker takes no requests to create topics")
    refusals = {}
    for topic, code, detail in response.topic_errors:
        if not code:
            logger.info("Created topic %s with %d partitions", topic, partitions)
        elif code != TopicAlreadyExistsError.errno:
            refusals[topic] = detail or for_code(code).message
    return refusals


async def _wait_until_visible(
    admin: AIOKafkaAdminClient, topics: list[str], refusals: dict[str, str]
) -> None:
    for _ in range(_TOPIC_CHECKS):
        # Asking for a topic also creates it, on a cluster that creates topics on first use.
        described = await admin.describe_topics(topics)
        missing = {
            entry["topic"]: entry["error_code"] for entry in described if entry["error_code"]
        }
        if not missing:
            return
        await asyncio.sleep(_TOPIC_CHECK_SECONDS)
    named = ", ".join(
        f"{topic} ({refusals.get(topic) or for_code(code).message})"
        for topic, code in missing.items()
    )
    raise MissingTopicError(
        f"these topics are missing and could not be created: {named}; create them"
    )
