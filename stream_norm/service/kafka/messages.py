"""The Kafka messages that the worker writes: outputs and dead letters, with their headers."""

from typing import TypeAlias

from aiokafka import ConsumerRecord

SOURCE_TOPIC = "source_topic"
SOURCE_PARTITION = "source_partition"
SOURCE_OFFSET = "source_offset"
SOURCE_ITEM = "source_item"
ERROR = "error"
ORIGINAL_BYTES = "original_bytes"

# With these caps a shortened dead letter stays under the smallest max_message_bytes.
_CAUSE_CHARACTERS = 500
_SHORTENED_KEY_BYTES = 1000
_SHORTENED_VALUE_BYTES = 4000

Headers: TypeAlias = list[tuple[str, bytes | None]]
# Source record, timestamp, key, value, headers. A plain tuple, since one is built for each post.
Message: TypeAlias = tuple[ConsumerRecord, int | None, bytes | None, bytes | None, Headers]


def output(record: ConsumerRecord, value: bytes | None, item: int = 0) -> Message:
    """The message for the item-th result of a record."""
    headers = [
        *record.headers,
        (SOURCE_TOPIC, record.topic.encode()),
        (SOURCE_PARTITION, b"%d" % record.partition),
        (SOURCE_OFFSET, b"%d" % record.offset),
        (SOURCE_ITEM, b"%d" % item),
    ]
    timestamp = record.timestamp
    if timestamp is not None and timestamp < 0:
        timestamp = None
    return record, timestamp, record.key, value, headers


def dead_letter(record: ConsumerRecord, cause: str) -> Message:
    """The record as it came, with the cause in a header."""
    _, timestamp, key, value, headers = output(record, record.value)
    headers.append((ERROR, cause[:_CAUSE_CHARACTERS].encode(errors="replace")))
    return record, timestamp, key, value, headers


def shortened(letter: Message) -> Message:
    """A dead letter without anything that a broker may refuse: its size and its timestamp."""
    record, _, key, value, headers = letter
    if key is not None and len(key) > _SHORTENED_KEY_BYTES:
        key = None
    own_headers = [*headers[len(record.headers) :], (ORIGINAL_BYTES, b"%d" % len(value or b""))]
    return record, None, key, value and value[:_SHORTENED_VALUE_BYTES], own_headers
