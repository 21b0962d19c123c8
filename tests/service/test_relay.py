from types import SimpleNamespace

from stream_norm.kafka_settings import KafkaSettings
from stream_norm.service.monitoring.counts import Counts
from stream_norm.service.worker.relay import Relay


async def test_a_fetch_with_huge_outputs_is_sent_in_parts_and_in_order():
    huge, parts = b"x" * 5_000_000, []

    async def send(topic, messages):
        parts.append([record.offset for record, *_ in messages])
        return []

    fields = {"topic": "in", "partition": 0, "timestamp": 1, "key": None, "headers": []}
    records = [SimpleNamespace(offset=offset, value=b"post", **fields) for offset in range(10)]
    relay = Relay(KafkaSettings(), SimpleNamespace(process=lambda value: [huge]), Counts())
    await relay.deliver(records, SimpleNamespace(send=send))
    assert parts == [[0, 1, 2, 3], [4, 5, 6, 7], [8, 9]]
    assert relay.counts.posts == 10
