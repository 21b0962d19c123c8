"""What a dead letter says of the record that it was made from."""

from dataclasses import replace
from typing import NamedTuple, Self

from aiokafka import ConsumerRecord

from stream_norm.errors import BadInputError
from stream_norm.service.kafka import messages
from stream_norm.service.kafka.messages import Headers, Message


class Letter(NamedTuple):
    record: ConsumerRecord
    # The headers that the worker added.
    own: dict[str, bytes]
    # Those of the input.
    headers: Headers
    partition: int
    offset: int

    @classmethod
    def read(cls, record: ConsumerRecord, input_topic: str) -> Self:
        """The worker's headers come last, and start with `source_topic`."""
        names = [name for name, _ in record.headers]
        starts = [at for at, name in enumerate(names) if name == messages.SOURCE_TOPIC]
        start = max(starts, default=len(names))
        own = {name: value or b"" for name, value in record.headers[start:]}
        place = own.get(messages.SOURCE_PARTITION, b""), own.get(messages.SOURCE_OFFSET, b"")
        if messages.ERROR not in own or not all(map(bytes.isdigit, place)):
            raise BadInputError("no worker wrote it")
        if own[messages.SOURCE_TOPIC] != input_topic.encode():
            raise BadInputError(f"it did not come from {input_topic}")
        if messages.BAD_ITEMS in own and not messages.SELECTION.fullmatch(own[messages.BAD_ITEMS]):
            raise BadInputError("it was shortened, and no longer names all its page's bad items")
        return cls(record, own, list(record.headers[:start]), int(place[0]), int(place[1]))

    @property
    def is_shortened(self) -> bool:
        return messages.ORIGINAL_BYTES in self.own

    def restored(self, original: ConsumerRecord | None) -> Self:
        """`original` is what the input topic now has at the letter's source."""
        value = original and original.value
        if (
            original is None
            or self.own[messages.ORIGINAL_BYTES] != b"%d" % len(value or b"")
            or not (value or b"").startswith(self.record.value or b"")
        ):
            raise BadInputError("it was shortened, and the input topic no longer gives it whole")
        whole = replace(self.record, timestamp=original.timestamp, key=original.key, value=value)
        return self._replace(record=whole, headers=list(original.headers))

    def as_input(self, topic: str) -> Message:
        """Its first part keeps the letter's offset, and tells the sender the partition."""
        record, headers = self.record, self.headers
        if selection := self.own.get(messages.BAD_ITEMS):
            headers = [header for header in headers if header[0] != messages.REPLAY_ITEMS]
            headers.append((messages.REPLAY_ITEMS, selection))
        source = replace(record, topic=topic, partition=self.partition)
        return source, record.timestamp, record.key, record.value, headers
