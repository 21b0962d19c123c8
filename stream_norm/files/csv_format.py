"""A table in, and the same table out with its text column normalized."""

import csv
import io
from collections.abc import Iterator
from typing import Final

from stream_norm.files.converter import Converter
from stream_norm.files.csv_header import Header, read_header
from stream_norm.files.csv_rows import Row, read_rows
from stream_norm.files.entries import Entry, grouped
from stream_norm.files.lines import LineReader
from stream_norm.settings import Settings
from stream_norm.text.edits import Result

# What makes a spreadsheet read a cell as a formula, with the full-width forms.
_FORMULA_STARTS: Final = tuple("=+-@＝＋－＠")


class CsvFormat:
    def __init__(self, settings: Settings, delimiter: str | None) -> None:
        self._text_column = settings.text_field
        self._lang_column = settings.lang_field
        self._max_length = settings.max_record_bytes
        self._delimiter = delimiter
        self._header: Header

    def read(self, reader: LineReader) -> Iterator[list[Entry]]:
        return grouped(reader, self._entries(reader))

    def _entries(self, reader: LineReader) -> Iterator[Entry]:
        lines = reader.lines(carriage_return_ends_line=True)
        header = read_header(lines, self._text_column, self._lang_column, self._delimiter)
        if header is None:
            return
        self._header = header
        yield Entry(1, "", after=header.lines.rstrip("\r\n") + header.line_ending)
        for row in read_rows(
            lines, header.delimiter, padded=header.padded, max_length=self._max_length
        ):
            yield self._entry(row)

    def convert(self, entries: list[Entry], converter: Converter) -> bytes:
        header = self._header
        output = []
        row = io.StringIO()
        # With any other terminator, some Python versions leave a lone CR unquoted.
        writer = csv.writer(row, delimiter=header.delimiter, lineterminator="\r\n")
        for entry in entries:
            if cells := list(entry.cells):
                if entry.text:
                    cells[header.text] = _defuse(entry.text, converter.normalize(entry))
                row.seek(0)
                row.truncate()
                writer.writerow(cells)
                output.append(row.getvalue().removesuffix("\r\n") + header.line_ending)
            output.append(entry.after)
        return "".join(output).encode()

    def _entry(self, row: Row) -> Entry:
        header = self._header
        number, cells, problem, is_retried = row
        if problem:
            return Entry(number, "", problem)
        if not cells:
            return Entry(number, "", after=header.line_ending)
        if not "".join(cells).strip():
            return Entry(number, "", None, cells)
        if header.width == 1:
            cells = [header.delimiter.join(cells)]
        # Such a row may have part of its post in another column, where nothing would mask it.
        too_few = len(cells) < (header.width if is_retried else header.text + 1)
        if too_few or "".join(cells[header.width :]).strip():
            problem = f"the header has {header.width} cells, and this row has {len(cells)}"
            return Entry(number, "", f"{problem}; check its quotes")
        tag = cells[header.lang] if header.lang is not None and header.lang < len(cells) else None
        return Entry(number, cells[header.text], None, cells, tag)


def _defuse(original: str, result: Result) -> str:
    """The text, behind an apostrophe if an edit has made it start like a formula."""
    if result.edits and result.text.lstrip().startswith(_FORMULA_STARTS):
        indent = len(original) - len(original.lstrip())
        if result.edits[0].start <= indent:
            return f"'{result.text}"
    return result.text
