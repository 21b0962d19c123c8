"""Where the output goes, and the shapes that records take there."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from os import getpid
from pathlib import Path
from typing import IO, Final, TypeAlias

import orjson

from stream_norm.errors import SettingsError
from stream_norm.files.compression import COMPRESSIONS, compressing
from stream_norm.files.csv_format import csv_cell, csv_line
from stream_norm.files.formats import Format
from stream_norm.files.text_format import one_line

Write: TypeAlias = Callable[[bytes], object]
_COLUMNS: Final = ("id", "lang", "created_at", "time", "author", "text", "hashtags", "deleted")


@contextmanager
def open_output(path: Path | None) -> Iterator[Write]:
    """Standard output for None. A file takes the place of an old one only when it is whole."""
    if path is None:
        yield _write_at_once
        return
    is_device = path.exists() and not path.is_file()
    target = path if is_device else path.resolve()
    draft = target if is_device else target.with_name(f".{target.name}.{getpid()}.part")
    with ExitStack() as stack:
        try:
            file: IO[bytes] = draft.open("wb")
        except OSError as error:
            raise SettingsError(f"cannot write {path}: {error.strerror}") from error
        if not is_device:
            stack.callback(draft.unlink, missing_ok=True)
            if target.exists():
                draft.chmod(target.stat().st_mode)
        suffix = path.suffix.lower()
        with file, compressing(file, suffix) if suffix in COMPRESSIONS else file as stream:
            yield stream.write
        if not is_device:
            draft.replace(target)


def _write_at_once(data: bytes) -> None:
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


@contextmanager
def shaping_records(
    write: Write, shape: Format | None, delimiter: str, passed: Sequence[str]
) -> Iterator[Write]:
    """Takes a record a line. `passed` are the paths in the records' `input`."""
    if shape is Format.JSON:
        yield from _array(write)
    elif shape is Format.CSV:
        write(csv_line([*_COLUMNS, *passed_names(passed, _COLUMNS)], delimiter, "\r\n").encode())
        yield lambda lines: write(_table(lines, delimiter, passed))
    elif shape is Format.TEXT:
        yield lambda lines: write(_texts(lines))
    else:
        yield write


def passed_names(paths: Sequence[str], taken: Sequence[str]) -> list[str]:
    """The names of the columns for `pass_through`."""
    return [f"input.{path}" if path in taken else path for path in paths]


def _array(write: Write) -> Iterator[Write]:
    separator = b"\n"

    def write_items(lines: bytes) -> None:
        nonlocal separator
        if lines:
            write(separator + b",\n".join(lines.splitlines()))
            separator = b",\n"

    write(b"[")
    yield write_items
    write(b"\n]\n")


def _table(lines: bytes, delimiter: str, passed: Sequence[str]) -> bytes:
    rows = []
    for record in map(orjson.loads, lines.splitlines()):
        values = [*map(record.get, _COLUMNS), *map(record.get("input", {}).get, passed)]
        rows.append(csv_line(list(map(csv_cell, values)), delimiter, "\r\n"))
    return "".join(rows).encode()


def _texts(lines: bytes) -> bytes:
    records = map(orjson.loads, lines.splitlines())
    return "".join([f"{one_line(one['text'])}\n" for one in records if "text" in one]).encode()
