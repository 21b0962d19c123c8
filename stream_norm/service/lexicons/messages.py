"""The messages of the lexicon topic. docs/lexicons.md fixes their format for later releases."""

from abc import abstractmethod
from typing import Final, NamedTuple

import orjson
from pydantic import BaseModel, Field

FORMAT: Final = 1
# Everything but chunks goes here, so that all readers see one order.
CONTROL_PARTITION: Final = 0
# A header: the change that this message belongs to has more.
MORE: Final = "more"


class Write(NamedTuple):
    """A value of None deletes the key."""

    key: str
    value: bytes | None
    partition: int = CONTROL_PARTITION


class Entry(BaseModel):
    """A JSON value. Fields that a later release adds are ignored."""

    @property
    @abstractmethod
    def key(self) -> str:
        """The Kafka key, under which compaction keeps the last value."""

    def write(self) -> Write:
        return Write(self.key, orjson.dumps({"format": FORMAT, **self.model_dump()}))

    def delete(self) -> Write:
        return Write(self.key, None)


class Override(Entry):
    lang: str
    noisy: str = Field(pattern=r"^\S+( \S+)*$")
    standard: str = Field(pattern=r"^\S+( \S+)*$")

    @property
    def key(self) -> str:
        return f"override/{self.lang}/{self.noisy}"


class Name(Entry):
    name: str = Field(pattern=r"^\S+( \S+)*$")

    @property
    def key(self) -> str:
        return f"name/{self.name}"


class Upload(Entry):
    """Announces chunks before they are sent, so that an interrupted publish can be cleared away."""

    id: str
    time: float
    partitions: list[int]

    @property
    def key(self) -> str:
        return f"upload/{self.id}"


class Release(Entry):
    """Puts an uploaded pack in service. `chunks` holds the partition and offset of each."""

    id: str
    lang: str
    version: str
    time: float = Field(ge=0, lt=2**35)
    sha256: str
    chunks: list[tuple[int, int]] = Field(min_length=1)

    @property
    def key(self) -> str:
        return release_key(self.id)


class WorkerStatus(Entry):
    name: str
    group: str
    time: float
    versions: dict[str, str]
    problems: list[str]

    @property
    def key(self) -> str:
        return f"worker/{self.group}/{self.name}"


KINDS: Final[dict[str, type[Entry]]] = {
    "override": Override,
    "name": Name,
    "upload": Upload,
    "release": Release,
    "worker": WorkerStatus,
}


def release_key(upload_id: str) -> str:
    return f"release/{upload_id}"


def chunk_key(upload_id: str, index: int) -> str:
    return f"chunk/{upload_id}/{index}"
