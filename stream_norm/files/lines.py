"""The numbered lines of a file or a pipe, gzipped or not."""

import codecs
import gzip
import io
import os
import select
import stat
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Final, NamedTuple

from stream_norm.errors import BadInputError, SettingsError
from stream_norm.text.characters import Characters

_CHUNK_BYTES: Final = 262_144
_GZIP_MAGIC: Final = b"\x1f\x8b"
# Long enough for a busy writer to refill a pipe, and too short for a person to notice.
_PAUSE_SECONDS: Final = 0.01
# What the surrogateescape handler makes of a byte that it cannot decode.
_UNDECODED: Final = Characters(map(chr, range(0xDC80, 0xDD00)))


class Line(NamedTuple):
    """A line with its ending. If it has a `problem`, its text is damaged or left out."""

    number: int
    text: str
    problem: str | None = None


_new_line: Final[Callable[[tuple[int, str, None]], Line]] = partial(tuple.__new__, Line)


class Block(NamedTuple):
    """Whole lines that are not yet cut apart, so that another process can do that."""

    first_number: int
    text: str
    # As `io.StringIO` takes it: empty if a lone CR ends a line too.
    newline: str
    max_length: int
    encoding: str


def lines_of(block: Block) -> list[Line]:
    lines: list[Line] = []
    number, max_length = block.first_number, block.max_length
    for text in io.StringIO(block.text, block.newline).readlines():
        if len(text) > max_length and len(text.rstrip("\r\n")) > max_length:
            lines.append(Line(number, "", f"longer than max_record_bytes, {max_length:,}"))
        elif not text.isascii() and _UNDECODED.occur_in(text):
            lines.append(Line(number, text, _encoding_problem(block.encoding)))
        else:
            lines.append(_new_line((number, text, None)))
        number += 1
    return lines


def _encoding_problem(encoding: str) -> str:
    name = encoding.removesuffix("-sig")
    return f"not valid {name}; name the file's encoding with --encoding, such as cp1252"


class LineReader:
    """Yields each line as soon as it has arrived."""

    def __init__(self, source: io.BufferedReader, encoding: str, max_length: int) -> None:
        self._source = source
        self._encoding = encoding
        self._max_length = max_length
        status = os.fstat(source.fileno())
        self.size = status.st_size if stat.S_ISREG(status.st_mode) else None
        # True when the next line needs another read, which on a pipe may wait.
        self.drained = False

    @property
    def position(self) -> int:
        """How many of the `size` bytes have been read; 0 for a pipe."""
        return 0 if self.size is None else self._source.tell()

    def would_wait(self) -> bool:
        if self.size is not None or not self.drained:
            return False
        # On Windows, select works on sockets only.
        return os.name == "nt" or not select.select([self._source], [], [], _PAUSE_SECONDS)[0]

    def lines(self, *, carriage_return_ends_line: bool = False) -> Iterator[Line]:
        for block in self.blocks(carriage_return_ends_line=carriage_return_ends_line):
            lines = lines_of(block)
            for line in lines:
                self.drained = line is lines[-1]
                yield line

    def blocks(self, *, carriage_return_ends_line: bool = False) -> Iterator[Block]:
        """All the whole lines of each read."""
        newline = "" if carriage_return_ends_line else "\n"
        number = 1
        unfinished = ""
        for chunk in self._chunks():
            text = unfinished + chunk
            cut = text.rfind("\n") + 1 if chunk else len(text)
            if carriage_return_ends_line:
                cut = max(cut, text.rfind("\r", cut) + 1)
            # Of a line that is too long, only enough is kept to show that it is.
            text, unfinished = text[:cut], text[cut : cut + self._max_length + 1]
            if text:
                self.drained = True
                yield Block(number, text, newline, self._max_length, self._encoding)
                number += text.count("\n")
                if carriage_return_ends_line:
                    number += text.count("\r") - text.count("\r\n")

    def _chunks(self) -> Iterator[str]:
        """Decoded text that never splits a CRLF, and "" to mark the end."""
        characters = codecs.getincrementaldecoder(self._encoding)("surrogateescape")
        decoder = io.IncrementalNewlineDecoder(characters, translate=False)
        try:
            is_gzip = self._source.peek(2).startswith(_GZIP_MAGIC)
            stream = gzip.GzipFile(fileobj=self._source) if is_gzip else self._source
            while data := stream.read1(_CHUNK_BYTES):
                if chunk := decoder.decode(data):
                    yield chunk
            if chunk := decoder.decode(b"", final=True):
                yield chunk
        except UnicodeError as error:
            raise BadInputError(f"the input is {_encoding_problem(self._encoding)}") from error
        except (OSError, EOFError, zlib.error) as error:
            raise BadInputError(f"cannot read the rest of the input: {error}") from error
        yield ""


@contextmanager
def open_lines(path: Path, *, max_length: int, encoding: str = "utf-8") -> Iterator[LineReader]:
    """Open a file, or standard input for `-`. A line over `max_length` characters is refused."""
    try:
        encoding = io.TextIOWrapper(io.BytesIO(), encoding).encoding
    except LookupError as error:
        raise SettingsError(f"unknown encoding {encoding!r}; try cp1252 or utf-16") from error
    if codecs.lookup(encoding).name == "utf-8":
        encoding = "utf-8-sig"
    with ExitStack() as stack:
        try:
            if str(path) == "-":
                source = stack.enter_context(open(sys.stdin.fileno(), "rb", closefd=False))
            else:
                source = stack.enter_context(path.open("rb"))
        except OSError as error:
            raise BadInputError(f"cannot read {path}: {error.strerror}") from error
        yield LineReader(source, encoding, max_length)
