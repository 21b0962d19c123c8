"""librdkafka's in-process broker, which speaks Kafka's protocol on loopback."""

from collections.abc import Iterator
from contextlib import contextmanager

from stream_norm.service.errors import BrokerError


@contextmanager
def embedded_broker() -> Iterator[str]:
    """Give the broker's address. It keeps about 5 MB of each partition, in memory."""
    try:
        from confluent_kafka import Producer
    except ImportError as error:
        raise BrokerError(
            "the embedded broker needs the demo extra; in the checkout, run: pip install '.[demo]'"
        ) from error
    # The broker lives as long as the client that asked for it.
    with Producer({"test.mock.num.brokers": 1, "log_level": 3}) as owner:
        (broker,) = owner.list_topics(timeout=10).brokers.values()
        yield f"{broker.host}:{broker.port}"
