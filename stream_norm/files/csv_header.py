"""Finds the header of a CSV file, and with it the delimiter."""

import csv
import unicodedata
from collections.abc import Iterator
from itertools import islice
from typing import Final, NamedTuple

from stream_norm.errors import BadInputError
from stream_norm.files.lines import Line

_DELIMITERS: Final = ",;\t|"
# Exports put a title, a date or a `sep=` line above the header, but never a page of them.
_LINES_SEARCHED: Final = 20


class Header(NamedTuple):
    """`lines` is the file up to the end of the header; `text` and `lang` index the columns."""

    lines: str
    delimiter: str
    padded: bool
    width: int
    text: int
    lang: int | None

    @property
    def line_ending(self) -> str:
        return "\r\n" if self.lines.endswith("\r\n") else "\n"


def read_header(
    lines: Iterator[Line], text_column: str, lang_column: str, delimiter: str | None
) -> Header | None:
    """Consume `lines` up to the first that names the text column. None if all are blank."""
    seen = ""
    for line in islice(lines, _LINES_SEARCHED):
        if line.problem:
            raise BadInputError(f"line {line.number}: {line.problem}")
        seen += line.text
        splits = [(_names(line.text, mark), mark) for mark in delimiter or _DELIMITERS]
        splits = [(names, mark) for names, mark in splits if _fold(text_column) in names]
        if not splits:
            continue
        names, mark = max(splits, key=lambda split: len(split[0]))
        if names.count(_fold(text_column)) > 1:
            raise BadInputError(
                f"line {line.number}: several columns are named {text_column!r}; rename one"
            )
        padded = line.text.count(f"{mark} ") >= len(names) - 1 > 0
        lang = names.index(_fold(lang_column)) if _fold(lang_column) in names else None
        return Header(seen, mark, padded, len(names), names.index(_fold(text_column)), lang)
    if not seen.strip():
        return None
    raise BadInputError(
        f"no header with a column {text_column!r} in the first {_LINES_SEARCHED} lines; "
        "name the column that holds the posts with --column"
    )


def _names(line: str, delimiter: str) -> list[str]:
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        return []
    return [_fold(cell) for cell in cells]


def _fold(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()
