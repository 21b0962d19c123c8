"""Posts from files, in the formats that `stream-norm normalize` reads."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain
from pathlib import Path

import orjson

from lexicon_builder.refresh.intake import Intake
from stream_norm.errors import BadInputError
from stream_norm.feeds.items import FeedPost, Item
from stream_norm.files.csv_header import read_header
from stream_norm.files.csv_rows import read_rows
from stream_norm.files.lines import LineReader, open_lines
from stream_norm.files.norm_format import NormFormat
from stream_norm.files.text_format import TextFormat
from stream_norm.settings import Settings


class Format(StrEnum):
    TEXT = "text"
    JSONL = "jsonl"
    CSV = "csv"
    NORM = "norm"


_SUFFIXES = {
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), Format.JSONL),
    **dict.fromkeys((".csv", ".tsv"), Format.CSV),
    ".norm": Format.NORM,
}


@dataclass(frozen=True)
class Files:
    """Without a format, the suffix decides; failing that, a line of JSON is an event."""

    settings: Settings
    paths: list[Path]
    format: Format | None = None
    encoding: str = "utf-8"

    def read(self, intake: Intake, *, afresh: bool) -> None:
        """Files are read whole each time, and the window knows the repeats."""
        limit = self.settings.max_record_bytes
        for path in self.paths:
            suffix = Path(path.name.lower().removesuffix(".gz")).suffix
            with open_lines(path, max_length=limit, encoding=self.encoding) as reader:
                try:
                    for number, found in self._entries(
                        reader, self.format or _SUFFIXES.get(suffix)
                    ):
                        if isinstance(found, bytes):
                            intake.take_event(found, f"{path}, line {number}")
                        else:
                            intake.take(found, f"{path}, line {number}")
                except BadInputError as error:
                    raise BadInputError(f"{path}: {error}") from error

    def acknowledge(self) -> None:
        """A file has no position to keep."""

    def _entries(
        self, reader: LineReader, name: Format | None
    ) -> Iterator[tuple[int, Item | bytes]]:
        if name == Format.CSV:
            yield from self._rows(reader)
            return
        lines = NormFormat(self.settings.max_characters) if name == Format.NORM else TextFormat()
        for entry in chain.from_iterable(lines.read(reader)):
            if entry.problem:
                yield entry.number, BadInputError(entry.problem)
            elif entry.text.strip():
                is_event = name == Format.JSONL or (name is None and _is_object(entry.text))
                yield entry.number, entry.text.encode() if is_event else FeedPost(None, entry.text)

    def _rows(self, reader: LineReader) -> Iterator[tuple[int, Item]]:
        settings = self.settings
        lines = reader.lines(carriage_return_ends_line=True)
        header = read_header(lines, settings.text_field, settings.lang_field, None)
        if header is None:
            return
        names = next(csv.reader(header.lines.splitlines()[-1:], delimiter=header.delimiter))
        names = [name.strip(' "') for name in names]
        for number, cells, problem, _ in read_rows(
            lines, header.delimiter, padded=header.padded, max_length=settings.max_record_bytes
        ):
            if header.width == 1:
                cells = [header.delimiter.join(cells)]
            if problem:
                yield number, BadInputError(problem)
            elif not "".join(cells).strip():
                continue
            elif len(cells) <= header.text or "".join(cells[header.width :]).strip():
                problem = f"the header has {header.width} cells, and this row has {len(cells)}"
                yield number, BadInputError(problem)
            else:
                row = dict(zip(names, cells, strict=False))
                row |= {name.casefold(): cell for name, cell in row.items()}
                tag = row.get(settings.lang_field)
                yield (
                    number,
                    FeedPost(row.get(settings.id_field), cells[header.text], tag, None, row),
                )


def _is_object(text: str) -> bool:
    try:
        return text.lstrip().startswith("{") and isinstance(orjson.loads(text), dict)
    except orjson.JSONDecodeError:
        return False
