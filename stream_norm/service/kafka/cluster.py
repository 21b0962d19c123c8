"""Reaching the cluster: connection options, waiting for a broker, and creating topics."""

import asyncio
import logging
from collections.abc import Mapping, Sequence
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
from stream_norm.service.hooks.patches import patch_aiokafka
from stream_norm.service.kafka.security import check_access, security_options

_FIRST_RETRY_SECONDS = 0.5
_LONGEST_RETRY_SECONDS = 10.0
_REQUEST_TIMEOUT_MS = 10_000
# A topic that the broker creates on first use takes a moment to show.
_TOPIC_CHECKS = 10
_TOPIC_CHECK_SECONDS = 0.3
_BROKER_DEFAULT = -1
_METADATA_MAX_AGE_MS = 30_000
_NO_SUCH_REQUEST = "the broker takes no requests to create topics"

logger = logging.getLogger(__name__)


def connection_options(settings: KafkaSettings) -> dict[str, Any]:
    """The arguments that every aiokafka client shares. aiokafka is mended from then on."""
    patch_aiokafka()
    return {
        "bootstrap_servers": settings.broker_addresses,
        "client_id": "stream-norm",
        "connections_max_idle_ms": int(settings.idle_timeout * 1000),
        "metadata_max_age_ms": _METADATA_MAX_AGE_MS,
        **security_options(settings),
    }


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
    configs: Sequence[Mapping[str, str]] = ({},),
) -> None:
    """Create those that are missing, with the first config that the cluster takes, or raise."""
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
            count = partitions or settings.topic_partitions
            refusals = dict.fromkeys(missing, "")
            for config in configs:
                if refusals:
                    refusals = await _create(admin, list(refusals), count, config)
            # Waiting might bring the topic about, without its config.
            if any(configs) and set(refusals.values()) - {_NO_SUCH_REQUEST}:
                raise _could_not_create(refusals)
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
        return dict.fromkeys(topics, _NO_SUCH_REQUEST)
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
    raise _could_not_create(
        {topic: refusals.get(topic) or for_code(code).message for topic, code in missing.items()}
    )


def _could_not_create(causes: dict[str, str]) -> MissingTopicError:
    named = ", ".join(f"{topic} ({cause})" for topic, cause in causes.items())
    return MissingTopicError(
        f"these topics are missing and could not be created: {named}; create them"
    )
