"""Versions of Kafka's requests that aiokafka lacks. The fields are in the protocol guide."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Sequence
from io import BytesIO
from typing import Any, Self

from aiokafka.errors import IncompatibleBrokerVersion
from aiokafka.protocol.api import RequestStruct, Response
from aiokafka.protocol.types import (
    Boolean,
    CompactArray,
    CompactBytes,
    CompactString,
    Int8,
    Int16,
    Int32,
    Int64,
    Schema,
    TaggedFields,
)

NO_TOPIC_ID = "A" * 22
_NO_TAGS = b"\0"
_TEXT = CompactString("utf-8")
_NUMBERS = CompactArray(Int32)


class _TopicId:
    """Sixteen bytes, written as Kafka's tools show them."""

    @staticmethod
    def encode(text: str) -> bytes:
        return urlsafe_b64decode(f"{text}==")

    @staticmethod
    def decode(data: BytesIO) -> str:
        return urlsafe_b64encode(data.read(16)).decode().rstrip("=")


class _Tagged(Schema):  # type: ignore[misc]
    """A structure whose tagged fields are hidden, so that it reads like an older version's."""

    def encode(self, item: Sequence[Any]) -> bytes:
        return bytes(super().encode(item)) + _NO_TAGS

    def decode(self, data: BytesIO) -> Any:
        fields = super().decode(data)
        TaggedFields.decode(data)
        return fields


def _array(**fields: Any) -> Any:
    return CompactArray(_Tagged(*fields.items()))


def _response(key: int, version: int, **fields: Any) -> type:
    schema = Schema(("throttle_time_ms", Int32), *fields.items())
    return type("Response", (Response,), {"API_KEY": key, "API_VERSION": version, "SCHEMA": schema})


class _Request(RequestStruct):  # type: ignore[misc]
    """Can be sent as it is. A broker that lacks the version gets the request in `or_else`."""

    API_KEY = API_VERSION = -1
    RESPONSE_TYPE: type = Response
    FLEXIBLE_VERSION = True
    _older: Any = None

    def or_else(self, older: Any) -> Self:
        self._older = older
        return self

    @classmethod
    def is_among(cls, versions: dict[int, tuple[int, int]]) -> bool:
        oldest, newest = versions.get(cls.API_KEY, (0, -1))
        return oldest <= cls.API_VERSION <= newest

    def prepare(self, versions: dict[int, tuple[int, int]]) -> Any:
        if self.is_among(versions):
            return self
        if self._older is None:
            raise IncompatibleBrokerVersion(f"the broker does not take a {type(self).__name__}")
        return self._older.prepare(versions)


class StableOffsetFetch(_Request):
    """Gives no offset that an open transaction may yet change. From Kafka 2.5."""

    API_KEY, API_VERSION = 9, 7
    SCHEMA = _Tagged(
        ("group", _TEXT),
        ("topics", _array(name=_TEXT, partitions=_NUMBERS)),
        ("require_stable", Boolean),
    )
    RESPONSE_TYPE = _response(
        API_KEY,
        API_VERSION,
        topics=_array(
            name=_TEXT,
            partitions=_array(index=Int32, offset=Int64, epoch=Int32, metadata=_TEXT, error=Int16),
        ),
        error_code=Int16,
    )


class FencedOffsetCommit(_Request):
    """Adds offsets to a transaction, unless the group has moved on. From Kafka 2.5."""

    API_KEY, API_VERSION = 28, 3
    SCHEMA = _Tagged(
        ("transactional_id", _TEXT),
        ("group", _TEXT),
        ("producer_id", Int64),
        ("producer_epoch", Int16),
        ("generation", Int32),
        ("member_id", _TEXT),
        ("instance_id", _TEXT),
        (
            "topics",
            _array(
                name=_TEXT,
                partitions=_array(index=Int32, offset=Int64, epoch=Int32, metadata=_TEXT),
            ),
        ),
    )
    RESPONSE_TYPE = _response(
        API_KEY, API_VERSION, errors=_array(name=_TEXT, partitions=_array(index=Int32, error=Int16))
    )


class MetadataWithIds(_Request):
    """From Kafka 3.1."""

    API_KEY, API_VERSION = 3, 12
    SCHEMA = _Tagged(
        ("topics", _array(id=_TopicId, name=_TEXT)),
        ("create_topics", Boolean),
        ("list_operations", Boolean),
    )
    RESPONSE_TYPE = _response(
        API_KEY,
        API_VERSION,
        brokers=_array(id=Int32, host=_TEXT, port=Int32, rack=_TEXT),
        cluster_id=_TEXT,
        controller_id=Int32,
        topics=_array(
            error_code=Int16,
            name=_TEXT,
            id=_TopicId,
            internal=Boolean,
            partitions=_array(
                error=Int16,
                index=Int32,
                leader=Int32,
                epoch=Int32,
                replicas=_NUMBERS,
                in_sync=_NUMBERS,
                offline=_NUMBERS,
            ),
            operations=Int32,
        ),
    )


class FetchById(_Request):
    """Reads nothing from another topic of the same name. From Kafka 3.1."""

    API_KEY, API_VERSION = 1, 13
    SCHEMA = _Tagged(
        ("replica", Int32),
        ("max_wait_ms", Int32),
        ("min_bytes", Int32),
        ("max_bytes", Int32),
        ("isolation_level", Int8),
        ("session", Int32),
        ("session_epoch", Int32),
        (
            "topics",
            _array(
                id=_TopicId,
                partitions=_array(
                    index=Int32,
                    epoch=Int32,
                    offset=Int64,
                    last_epoch=Int32,
                    log_start=Int64,
                    max_bytes=Int32,
                ),
            ),
        ),
        ("forgotten", _array(id=_TopicId, partitions=_NUMBERS)),
        ("rack", _TEXT),
    )
    RESPONSE_TYPE = _response(
        API_KEY,
        API_VERSION,
        error_code=Int16,
        session=Int32,
        topics=_array(
            id=_TopicId,
            partitions=_array(
                index=Int32,
                error=Int16,
                high_watermark=Int64,
                last_stable=Int64,
                log_start=Int64,
                aborted=_array(producer=Int64, first_offset=Int64),
                preferred_replica=Int32,
                records=CompactBytes,
            ),
        ),
    )

    @classmethod
    def in_place_of(cls, request: Any, topic_id: str) -> Self:
        """`request` is aiokafka's own, for one topic."""
        [(_, partitions)] = request.topics
        wanted = [(index, -1, offset, -1, -1, size) for index, offset, size in partitions]
        limits = request._max_wait_ms, request._min_bytes, request._max_bytes
        by_id = cls(-1, *limits, request._isolation_level, 0, -1, [(topic_id, wanted)], [], "")
        return by_id.or_else(request)
