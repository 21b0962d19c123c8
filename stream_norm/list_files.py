"""Reads the lists that operators keep, as an editor or a spreadsheet saves them."""

import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Final

from stream_norm.errors import StreamNormError

FORMAT: Final = 1
CONTROL: Final = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
# Zero-width blanks, direction marks and byte order marks, which come along with pasted text.
_INVISIBLE: Final = re.compile("[\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
# Example: # format: 1
_FORMAT_LINE: Final = re.compile(r'"?#\s*format\s*[:=]?\s*(\d{1,9})[\s",;]*$', re.IGNORECASE)
# Examples: `# a note`, `#note`, Excel's `sep=;`. But `#tag TAB word` is an entry, to be refused.
_COMMENT: Final = re.compile(r'\s*"?#(?:[ #]|[^\t]*\s*$)|"?sep=')


class ListError(StreamNormError):
    """A name, an override or a file of them cannot be used."""


def tidy(text: str) -> str:
    """`text` with single blanks between its words, and nothing invisible."""
    return " ".join(_INVISIBLE.sub("", text).split())


def list_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The lines that are neither blank nor comments, with their numbers."""
    try:
        text = path.read_bytes().decode("utf-8-sig")
    except OSError as error:
        raise ListError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        number = len(error.object[: error.start + 1].splitlines())
        raise error_at(path, number, "this is not UTF-8; save the file as UTF-8") from error
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if (declared := _FORMAT_LINE.match(line)) and int(declared[1]) > FORMAT:
            cause = f"it has format {declared[1]}, and this release reads format {FORMAT}"
            raise error_at(path, number, f"{cause}: upgrade stream-norm")
        if line.strip() and not _COMMENT.match(line):
            yield number, line.strip("\n ")


def error_at(path: Path, number: int, cause: str) -> ListError:
    return ListError(f"{path}, line {number}: {cause}")
