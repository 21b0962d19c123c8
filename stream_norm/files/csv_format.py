"""A table in, and the same table out with its text columns normalized."""

import csv
from collections.abc import Iterator, Sequence
from functools import cache
from types import SimpleNamespace
from typing import Any, Final

import orjson

from stream_norm.files.converter import Converter
from stream_norm.files.csv_header import NUMERIC, Header, fold, holds_private, read_header
from stream_norm.files.csv_rows import Row, read_rows
from stream_norm.files.entries import Entry, grouped
from stream_norm.files.lines import LineReader
from stream_norm.normalizer import Normalizer
from stream_norm.pipeline.normalizers import text_options
from stream_norm.settings import Settings
from stream_norm.text.edits import Result, apply_edits

# What makes a spreadsheet read a cell as a formula, with the full-width forms.
_FORMULA_STARTS: Final = tuple("=+-@＝＋－＠")
RESULT_SUFFIX: Final = "_normalized"


class CsvFormat:
    """With `keep_original`, each result goes in a new column beside its text."""

    def __init__(self, settings: Settings, delimiter: str | None, keep_original: bool) -> None:
        self._settings = settings
        self._delimiter = delimiter
        self._keep_original = keep_original
        self._header: Header
        # By column, the name of each other field of an event.
        self._fields: dict[int, str] = {}

    def read(self, reader: LineReader) -> Iterator[list[Entry]]:
        return grouped(reader, self._entries(reader))

    def fields(self, entry: Entry) -> dict[str, str]:
        return {name: entry.cells[at] for at, name in self._fields.items() if entry.cells[at]}

    def convert(self, entries: list[Entry], converter: Converter) -> bytes:
        header = self._header
        output = []
        for entry in entries:
            if entry.cells:
                cells = self.row(entry, converter, for_sheet=True)
                output.append(csv_line(cells, header.delimiter, header.line_ending))
            output.append(entry.after)
        return "".join(output).encode()

    def row(self, entry: Entry, converter: Converter, *, for_sheet: bool) -> list[str]:
        """The cells that come out. `for_sheet` keeps a result from becoming a formula."""
        cells = list(entry.cells)
        for at in reversed(self._header.texts):
            result = converter.normalize(entry, cells[at]) if entry.text else None
            if self._keep_original:
                text = result.text if result else ""
                cells.insert(at + 1, defused(text) if for_sheet else text)
            elif result:
                cells[at] = _in_place(cells[at], result) if for_sheet else result.text
        return cells

    def names(self) -> list[str]:
        """Those of the columns that come out."""
        names = list(self._header.names)
        if self._keep_original:
            for at in reversed(self._header.texts):
                names.insert(at + 1, names[at].strip() + RESULT_SUFFIX)
        return names

    def _entries(self, reader: LineReader) -> Iterator[Entry]:
        settings = self._settings
        lines = reader.lines(carriage_return_ends_line=True)
        header = read_header(lines, settings.text_field, settings.lang_field, self._delimiter)
        if header is None:
            return
        self._header = header
        names = enumerate(event_names(header.names, settings))
        self._fields = {at: name for at, name in names if name and at not in header.texts}
        yield Entry(1, "", after=self._masked(header.above) + self._header_line())
        # A header that ends in a delimiter has a last column with no name, which rows may lack.
        least = max([*header.texts, *self._fields]) + 1
        before: Sequence[str] = ()
        for row in read_rows(
            lines, header.delimiter, padded=header.padded, max_length=settings.max_record_bytes
        ):
            yield self._entry(row, least, before)
            before = row.cells or before

    def _masked(self, title: str) -> str:
        if not title:
            return title
        settings = self._settings.model_copy(update={"max_characters": len(title)})
        masker = Normalizer(None, **text_options(settings))
        edits = masker.normalize(title).edits
        return apply_edits(title, [edit for edit in edits if edit.original is None])

    def _header_line(self) -> str:
        header = self._header
        if not self._keep_original:
            return header.line.rstrip("\r\n") + header.line_ending
        return csv_line(self.names(), header.delimiter, header.line_ending)

    def _entry(self, row: Row, least: int, before: Sequence[str]) -> Entry:
        header = self._header
        number, cells, problem, _ = row
        if problem:
            return Entry(number, "", problem)
        if not cells:
            return Entry(number, "", after=header.line_ending)
        if not "".join(cells).strip():
            return Entry(number, "", None, cells)
        width = len(header.names)
        if width == 1:
            cells = [header.delimiter.join(cells)]
        # Such rows may have part of a post in another column, where nothing would mask it.
        if len(cells) < least or "".join(cells[width:]).strip():
            problem = f"the header has {width} cells, and this row has {len(cells)}"
            return Entry(number, "", f"{problem}; check its quotes")
        if before and self._continues(before, cells, least):
            return Entry(number, "", "this looks like the rest of the post above; check its quotes")
        texts = header.texts
        text = cells[texts[0]] if len(texts) == 1 else "\n".join([cells[at] for at in texts])
        return Entry(number, text, None, cells, None if header.lang is None else cells[header.lang])

    def _continues(self, before: Sequence[str], cells: list[str], least: int) -> bool:
        """After an unquoted line break, a post's commas may give it just enough cells."""
        texts = self._header.texts
        if len(before) < least and "".join(before).strip():
            return any(holds_private(cell) for at, cell in enumerate(cells) if at not in texts)
        if texts[0] == 0 or cells[0].isdecimal():
            return False
        return NUMERIC.fullmatch(before[0]) is not None and holds_private(cells[0])


def event_names(columns: list[str], settings: Settings) -> list[str]:
    """The field of an event that each column becomes."""
    paths = settings.id_field, settings.created_at_field, settings.author_field or "author"
    known = {fold(name): name for name in paths}
    return [known.get(fold(name), name.strip()) for name in columns]


def plain_cell(value: object) -> str:
    if isinstance(value, str):
        return value
    return "" if value is None else orjson.dumps(value, default=str).decode()


def csv_cell(value: object) -> str:
    """Of a value that was in no spreadsheet before."""
    return defused(value) if isinstance(value, str) else plain_cell(value)


def csv_line(cells: list[str], delimiter: str, ending: str) -> str:
    line: str = _writer(delimiter).writerow(cells)
    return line.removesuffix("\r\n") + ending


@cache
def _writer(delimiter: str) -> Any:
    """Its `writerow` gives the line. With another terminator, a lone CR may go unquoted."""
    return csv.writer(SimpleNamespace(write=str), delimiter=delimiter, lineterminator="\r\n")


def defused(text: str) -> str:
    """The text, behind an apostrophe if it starts like a formula."""
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def _in_place(original: str, result: Result) -> str:
    """A start that no edit has touched is the table's own."""
    is_edited = result.edits and result.edits[0].start <= len(original) - len(original.lstrip())
    return defused(result.text) if is_edited else result.text
