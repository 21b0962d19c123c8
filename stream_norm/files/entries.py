"""Entries, which are what a format reads, and the groups that they travel in."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Final, NamedTuple

from stream_norm.errors import BadInputError
from stream_norm.files.lines import Block, LineReader

# Large enough to hide the cost of handing a group to another process.
_GROUP_ENTRIES: Final = 1000
_GROUP_CHARACTERS: Final = 1_000_000


class Entry(NamedTuple):
    """A post or an event, with the number of its first line.

    `cells` are its row or its tokens, and `after` is text that goes to the output as it is.
    """

    number: int
    text: str
    problem: str | None = None
    cells: Sequence[str] = ()
    tag: str | None = None
    after: str = ""


# Takes all the fields as one tuple, and is faster than Entry's own constructor.
new_entry: Final[Callable[[tuple[object, ...]], Entry]] = partial(tuple.__new__, Entry)


@dataclass(frozen=True)
class BlockEntries:
    """The group of a format whose lines stand alone. They are parsed where they are used."""

    block: Block
    parse: Callable[[Block], list[Entry]]

    def __iter__(self) -> Iterator[Entry]:
        return iter(self.parse(self.block))


class _Group(list[Entry]):
    def __reduce__(self) -> tuple[Any, ...]:
        """Columns of plain values pickle several times as fast as named tuples."""
        return _from_columns, tuple(zip(*self, strict=True))


def _from_columns(*columns: tuple[object, ...]) -> list[Entry]:
    return list(map(new_entry, zip(*columns, strict=True)))


def grouped(reader: LineReader, entries: Iterator[Entry]) -> Iterator[list[Entry]]:
    """The groups of a format whose entries may span lines."""
    group, length = _Group(), 0
    try:
        for entry in entries:
            group.append(entry)
            length += len(entry.text)
            if reader.drained or len(group) == _GROUP_ENTRIES or length > _GROUP_CHARACTERS:
                yield group
                group, length = _Group(), 0
    except BadInputError:
        if group:
            yield group
        raise
    if group:
        yield group
