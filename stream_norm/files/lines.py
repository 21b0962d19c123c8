"""The numbered lines of a file or a pipe, gzipped or not."""

import codecs
import gzip
import io
import os
import re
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

_CHUNK_BYTES: Final = 65_536
_GZIP_MAGIC: Final = b"\x1f\x8b"
# Long enough for a busy writer to refill a pipe, and too short for a person to notice.
_PAUSE_SECONDS: Final = 0.01
# What the surrogateescape handler makes of a byte that it cannot decode.
_UNDECODED: Final = re.compile(r"[\udc80-\udcff]")


class Line(NamedTuple):
    """A line with its ending. If it has a `problem`, its text is damaged or left out."""

    number: int
    text: str
    problem: str | None = None


_new_line: Final[Callable[[tuple[int, str, None]], Line]] = partial(tuple.__new__, Line)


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
        newline = "" if carriage_return_ends_line else "\n"
        endings = ("\n", "\r") if carriage_return_ends_line else ("\n",)
        number = 0
        unfinished = ""
        for chunk in self._chunks():
            texts = io.StringIO(unfinished + chunk, newline).readlines()
            unfinished = ""
            if chunk and not texts[-1].endswith(endings):
                # Of a line that is too long, only enough is kept to show that it is.
                unfinished = texts.pop()[: self._max_length + 1]
            last = number + len(texts)
            for text in texts:
                number += 1
                self.drained = number == last
                if len(text) > self._max_length or (not text.isascii() and _UNDECODED.search(text)):
                    yield self._doubtful_line(number, text)
                else:
                    yield _new_line((number, text, None))

    def _doubtful_line(self, number: int, text: str) -> Line:
        if len(text.rstrip("\r\n")) > self._max_length:
            return Line(number, "", f"longer than max_record_bytes, {self._max_length:,}")
        if _UNDECODED.search(text):
            return Line(number, text, self._encoding_problem())
        return Line(number, text)

    def _encoding_problem(self) -> str:
        name = self._encoding.removesuffix("-sig")
        return f"not valid {name}; name the file's encoding with --encoding, such as cp1252"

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
            raise BadInputError(f"the input is {self._encoding_problem()}") from error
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
