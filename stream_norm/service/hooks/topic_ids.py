"""A topic's id, which tells it from an earlier topic of the same name."""

from contextlib import suppress
from typing import NamedTuple

from aiokafka import AIOKafkaConsumer
from aiokafka.errors import KafkaConnectionError, NodeNotReadyError, for_code
from aiokafka.protocol.metadata import MetadataRequest

from stream_norm.service.hooks.requests import NO_TOPIC_ID, MetadataWithIds


class Description(NamedTuple):
    # None if the broker gives topics no id.
    id: str | None
    partitions: set[int]


async def describe_topic(consumer: AIOKafkaConsumer, topic: str) -> Description:
    """Asks a broker now. A missing topic raises."""
    client = consumer._client
    request = MetadataWithIds([(NO_TOPIC_ID, topic)], False, False)
    older = MetadataRequest([topic], allow_auto_topic_creation=False)
    *others, last = [broker.nodeId for broker in client.cluster.brokers()]
    for node in others:
        with suppress(NodeNotReadyError, KafkaConnectionError):
            response = await client.send(node, request.or_else(older))
            break
    else:
        response = await client.send(last, request.or_else(older))
    [entry] = response.topics
    fields = dict(zip(response.SCHEMA.fields[-1].array_of.names, entry, strict=True))
    if code := fields["error_code"]:
        raise for_code(code)(topic)
    topic_id = fields.get("id", NO_TOPIC_ID)
    partitions = {partition[1] for partition in fields["partitions"]}
    return Description(None if topic_id == NO_TOPIC_ID else topic_id, partitions)
