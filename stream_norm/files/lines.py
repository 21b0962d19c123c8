"""The numbered lines of a file or a pipe, compressed or not."""

import codecs
import io
import os
import select
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Final, NamedTuple

from stream_norm.errors import BadInputError, SettingsError
from stream_norm.feeds.parsing import is_misread_utf16
from stream_norm.files.compression import decompressed
from stream_norm.files.refusals import check_is_text
from stream_norm.text.characters import Characters

_CHUNK_BYTES: Final = 262_144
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
    has_null = "\0" in block.text
    for text in io.StringIO(block.text, block.newline).readlines():
        if len(text) > max_length and len(text.rstrip("\r\n")) > max_length:
            lines.append(Line(number, "", f"longer than max_record_bytes, {max_length:,}"))
        elif (has_null or not text.isascii()) and (problem := problem_of(text, block.encoding)):
            lines.append(Line(number, text, problem))
        else:
            lines.append(_new_line((number, text, None)))
        number += 1
    return lines


def problem_of(text: str, encoding: str) -> str | None:
    if is_misread_utf16(text):
        return "written in UTF-16, unlike the start of the file"
    if _UNDECODED.occur_in(text):
        return f"not valid {encoding}; name the file's encoding with --encoding, such as cp1252"
    return None


class LineReader:
    """Yields each line as soon as it has arrived."""

    def __init__(self, source: io.BufferedReader, encoding: str, max_length: int) -> None:
        self.source = source
        self.encoding = encoding
        self.max_length = max_length
        # Decoded text that never splits a CRLF, and "" to mark the end.
        self.chunks = self._decode()
        status = os.fstat(source.fileno())
        self.size = status.st_size if stat.S_ISREG(status.st_mode) else None
        # True when the next line needs another read, which on a pipe may wait.
        self.drained = False

    @property
    def position(self) -> int:
        """How many of the `size` bytes have been read; 0 for a pipe."""
        return 0 if self.size is None else self.source.tell()

    def would_wait(self) -> bool:
        if self.size is not None or not self.drained:
            return False
        # On Windows, select works on sockets only.
        return os.name == "nt" or not select.select([self.source], [], [], _PAUSE_SECONDS)[0]

    def first_line(self) -> str:
        """The first that is not blank, or the start of a long one. It is still to be read."""
        taken: list[str] = []
        text = ""
        for chunk in self.chunks:
            taken.append(chunk)
            text += chunk
            if "\n" in text.lstrip() or "\r" in text.lstrip() or len(text) > self.max_length:
                break
        self.chunks = chain(taken, self.chunks)
        return text.lstrip().partition("\n")[0].partition("\r")[0]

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
        for chunk in self.chunks:
            text = unfinished + chunk
            cut = text.rfind("\n") + 1 if chunk else len(text)
            if carriage_return_ends_line:
                cut = max(cut, text.rfind("\r", cut) + 1)
            # Of a line that is too long, only enough is kept to show that it is.
            text, unfinished = text[:cut], text[cut : cut + self.max_length + 1]
            if text:
                self.drained = True
                yield Block(number, text, newline, self.max_length, self.encoding)
                number += text.count("\n")
                if carriage_return_ends_line:
                    number += text.count("\r") - text.count("\r\n")

    def _decode(self) -> Iterator[str]:
        characters = codecs.getincrementaldecoder(self.encoding)("surrogateescape")
        decoder = io.IncrementalNewlineDecoder(characters, translate=False)
        stream = decompressed(self.source)
        data = _read(stream)
        check_is_text(data, self.encoding)
        is_first = True
        try:
            while True:
                chunk = decoder.decode(data, final=not data)
                if is_first and chunk:
                    chunk, is_first = chunk.removeprefix("\ufeff"), False
                if chunk:
                    yield chunk
                if not data:
                    break
                data = _read(stream)
        except UnicodeError as error:
            raise BadInputError(f"the input is not {self.encoding}; check --encoding") from error
        yield ""


def _read(stream: io.BufferedIOBase) -> bytes:
    try:
        return stream.read1(_CHUNK_BYTES)
    except Exception as error:
        # Each decompressor has errors of its own.
        raise BadInputError(f"cannot read the rest of the input: {error}") from error


@contextmanager
def open_lines(path: Path, *, max_length: int, encoding: str = "utf-8") -> Iterator[LineReader]:
    """Open a file, or standard input for `-`. A line over `max_length` characters is refused."""
    try:
        encoding = io.TextIOWrapper(io.BytesIO(), encoding).encoding
    except LookupError as error:
        raise SettingsError(f"unknown encoding {encoding!r}; try cp1252 or utf-16") from error
    with ExitStack() as stack:
        try:
            if str(path) == "-":
                source = stack.enter_context(open(sys.stdin.fileno(), "rb", closefd=False))
            else:
                source = stack.enter_context(path.open("rb"))
        except OSError as error:
            raise BadInputError(f"cannot read {path}: {error.strerror}") from error
        yield LineReader(source, encoding, max_length)
