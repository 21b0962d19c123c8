"""The Kafka messages that the worker writes: outputs and dead letters, with their headers."""

import re
from typing import TypeAlias

from aiokafka import ConsumerRecord

from stream_norm.errors import BadInputError
from stream_norm.service.hooks.unpacking import CutValue

SOURCE_TOPIC = "source_topic"
SOURCE_PARTITION = "source_partition"
SOURCE_OFFSET = "source_offset"
SOURCE_ITEM = "source_item"
SOURCE_TOPIC_ID = "source_topic_id"
ERROR = "error"
ORIGINAL_BYTES = "original_bytes"
# On a page's dead letter, and on the page when it is replayed.
BAD_ITEMS = "bad_items"
REPLAY_ITEMS = "replay_items"
# The value of both. Example: 3,17 of 300
SELECTION = re.compile(rb"(\d{1,9}(?:,\d{1,9})*) of (\d{1,9})")

# With these caps a shortened dead letter stays under the smallest max_message_bytes.
_CAUSE_CHARACTERS = 500
_SHORTENED_KEY_BYTES = 1000
_SHORTENED_HEADER_BYTES = 2000
_SHORTENED_VALUE_BYTES = 4000

Headers: TypeAlias = list[tuple[str, bytes | None]]
# Source record, timestamp, key, value, headers. A plain tuple, since one is built for each post.
# An event from outside Kafka has None for its source, and must have a key.
Message: TypeAlias = tuple[ConsumerRecord, int | None, bytes | None, bytes | None, Headers]


class Source:
    """Makes the messages for the records of a topic. Some brokers give topics no id."""

    def __init__(self, topic_id: str | None) -> None:
        self._id_headers = [(SOURCE_TOPIC_ID, topic_id.encode())] if topic_id else []

    def output(self, record: ConsumerRecord, value: bytes | None, item: int = 0) -> Message:
        headers = [
            *record.headers,
            (SOURCE_TOPIC, record.topic.encode()),
            (SOURCE_PARTITION, b"%d" % record.partition),
            (SOURCE_OFFSET, b"%d" % record.offset),
            (SOURCE_ITEM, b"%d" % item),
            *self._id_headers,
        ]
        timestamp = record.timestamp
        if timestamp is not None and timestamp < 0:
            timestamp = None
        return record, timestamp, record.key, value, headers

    def page_output(self, record: ConsumerRecord, value: bytes, item: int) -> Message:
        """The item-th output of a page."""
        message = self.output(record, value, item)
        if record.headers and record.headers[-1][0] == REPLAY_ITEMS:
            del message[4][len(record.headers) - 1]
        return message

    def dead_letter(self, record: ConsumerRecord, cause: str, item: int = 0) -> Message:
        """The record as it came, with the cause in a header."""
        letter = self.output(record, record.value, item)
        letter[4].append((ERROR, cause[:_CAUSE_CHARACTERS].encode(errors="replace")))
        return shortened(letter) if type(record.value) is CutValue else letter

    def page_letter(
        self, record: ConsumerRecord, cause: str, items_before: int, bad: list[int], total: int
    ) -> Message:
        letter = self.dead_letter(record, cause, items_before)
        letter[4].append((BAD_ITEMS, f"{','.join(map(str, bad))} of {total}".encode()))
        return letter


def shortened(letter: Message) -> Message:
    """A dead letter without anything that a broker may refuse: its size and its timestamp."""
    record, _, key, value, headers = letter
    if key is not None and len(key) > _SHORTENED_KEY_BYTES:
        key = None
    own: Headers = [
        (name, content and content[:_SHORTENED_HEADER_BYTES])
        for name, content in headers[len(record.headers) :]
    ]
    size = value.record_bytes if type(value) is CutValue else len(value or b"")
    own.append((ORIGINAL_BYTES, b"%d" % size))
    return record, None, key, value and value[:_SHORTENED_VALUE_BYTES], own


def selected_items(selection: bytes | None, total: int) -> set[int]:
    """The numbers in a `replay_items` header, for a page that now reads as `total` items."""
    found = SELECTION.fullmatch(selection or b"")
    if found is None:
        raise BadInputError(f"the header {REPLAY_ITEMS} is not like '3,17 of 300'")
    if int(found[2]) != total:
        raise BadInputError(
            f"the page had {int(found[2])} items and now reads as {total}, "
            "so the bad ones cannot be told from the rest; feed them one by one"
        )
    return set(map(int, found[1].split(b",")))
