"""Kafka records as lines that are safe to show in a terminal."""

import re
from typing import Any

import orjson
from aiokafka import ConsumerRecord

from stream_norm.service.kafka.messages import ERROR, SOURCE_OFFSET, SOURCE_PARTITION, SOURCE_TOPIC

# Control characters, line separators, and the marks that reorder the text after them.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def visible(text: str) -> str:
    """The text with JSON's escapes for what a terminal would act on."""
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def as_text(record: ConsumerRecord, *, dead: bool) -> str:
    """The normalized post, or in brackets what the record is instead."""
    if dead:
        return visible(f"[dead letter: {_cause(record)}]")
    match _parse(record.value):
        case None:
            return "[tombstone]"
        case {"deleted": True, "id": None, "author": author}:
            return visible(f"[delete account {author}]")
        case {"deleted": True, "id": post_id}:
            return visible(f"[delete {post_id}]")
        case {"text": str(text)}:
            return visible(text)
        case _:
            return visible(record.value.decode(errors="replace"))


def as_json(record: ConsumerRecord, *, dead: bool) -> str:
    """The record's value; for a dead letter, an object with the cause and the value."""
    value = record.value and record.value.decode(errors="replace")
    if dead:
        value = orjson.dumps({"error": _cause(record), "value": value}).decode()
    return "null" if value is None else visible(value)


def as_listing(letter: ConsumerRecord) -> str:
    """A dead letter's source, key, cause and value, as one JSON object."""
    headers = dict(letter.headers)
    fields = {name: headers.get(name) for name in (SOURCE_TOPIC, SOURCE_PARTITION, SOURCE_OFFSET)}
    fields |= {"key": letter.key, ERROR: headers.get(ERROR), "value": letter.value}
    return visible(orjson.dumps(fields, lambda raw: raw.decode(errors="replace")).decode())


def _cause(record: ConsumerRecord) -> str:
    cause: bytes = dict(record.headers).get(ERROR) or b"no cause given"
    return cause.decode(errors="replace")


def _parse(value: bytes | None) -> Any:
    try:
        return None if value is None else orjson.loads(value)
    except orjson.JSONDecodeError:
        return value
