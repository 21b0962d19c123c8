"""The interface of a file format: it reads entries, and turns batches of them into output."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Final, NamedTuple, Protocol

from stream_norm.files.lines import LineReader

if TYPE_CHECKING:
    from stream_norm.files.converter import Converter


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


class FileFormat(Protocol):
    """`read` runs in the main process. `convert` may run in another, on a copy of the object."""

    def read(self, reader: LineReader) -> Iterator[Entry]: ...

    def convert(self, entries: list[Entry], converter: "Converter") -> bytes: ...
