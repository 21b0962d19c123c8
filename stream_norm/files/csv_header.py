"""Finds the header of a CSV file, and with it the delimiter."""

import csv
import re
import unicodedata
from collections.abc import Iterator
from itertools import islice
from typing import Final, NamedTuple

from stream_norm.errors import BadInputError
from stream_norm.files.lines import Line
from stream_norm.text.masks import MASK_KINDS
from stream_norm.text.tokenizer import tokenize

_DELIMITERS: Final = ",;\t|"
# Exports put a title, a date or a `sep=` line above the header, but never a page of them.
_LINES_SEARCHED: Final = 20
# Excel's own line, which it also pads and quotes. Examples: sep=~, "sep=;"
_SEPARATOR_LINE: Final = re.compile(r'"?sep=([^"\r\n])"?[,;\s]*', re.IGNORECASE)
# A number, a date or a time. Examples: 12, 1.5E+18, 2022-03-05T10:00:00Z
NUMERIC: Final = re.compile(r"\s*\d[\d\s.,:/+\-ETZ]*")


class Header(NamedTuple):
    """`above` is the file before the header's `line`; `texts` and `lang` index the columns."""

    above: str
    line: str
    delimiter: str
    padded: bool
    names: list[str]
    texts: list[int]
    lang: int | None

    @property
    def lines(self) -> str:
        return self.above + self.line

    @property
    def width(self) -> int:
        return len(self.names)

    @property
    def text(self) -> int:
        return self.texts[0]

    @property
    def line_ending(self) -> str:
        return "\r\n" if self.line.endswith("\r\n") else "\n"


def read_header(
    lines: Iterator[Line], text_columns: str, lang_column: str, delimiter: str | None
) -> Header | None:
    """Consume `lines` up to the first that names the text columns. None if all are blank.

    `text_columns` is a name, or several with commas between them.
    """
    above: list[str] = []
    for line in islice(lines, _LINES_SEARCHED):
        if line.problem:
            raise BadInputError(f"line {line.number}: {line.problem}")
        if named := _SEPARATOR_LINE.fullmatch(line.text):
            delimiter = delimiter or named[1]
        splits = [(_cells(line.text, mark), mark) for mark in delimiter or _DELIMITERS]
        splits = [(names, mark) for names, mark in splits if column_indexes(names, text_columns)]
        if splits:
            names, mark = max(splits, key=lambda split: len(split[0]))
            if not _is_row(names, mark, above):
                folded = list(map(fold, names))
                texts = column_indexes(names, text_columns)
                if twins := [names[one] for one in texts if folded.count(folded[one]) > 1]:
                    raise BadInputError(
                        f"line {line.number}: several columns are named {twins[0]!r}; rename one"
                    )
                padded = line.text.count(f"{mark} ") >= len(names) - 1 > 0
                lang = folded.index(fold(lang_column)) if fold(lang_column) in folded else None
                return Header("".join(above), line.text, mark, padded, names, texts, lang)
        above.append(line.text)
    if not "".join(above).strip():
        return None
    raise BadInputError(
        f"no header with a column {text_columns!r} in the first {_LINES_SEARCHED} lines; "
        "add a header, or name the column that holds the posts with --column"
    )


def holds_private(text: str) -> bool:
    """Whether it has a handle, a link or an address."""
    return any(kind in MASK_KINDS and MASK_KINDS[kind].private for kind, _ in tokenize(text))


def fold(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()


def _is_row(cells: list[str], delimiter: str, above: list[str]) -> bool:
    """Whether a line that names the text column is rather a post that says only `text`."""
    filled = _filled(cells)
    if len(filled) > 1 and sum(not NUMERIC.fullmatch(cell) for cell in filled) == 1:
        return True
    if not above or _SEPARATOR_LINE.fullmatch(above[-1]):
        return False
    # A title is narrower than its table.
    is_as_wide = len(_filled(_cells(above[-1], delimiter))) >= len(filled)
    return is_as_wide and (len(filled) > 1 or holds_private("".join(above)))


def _filled(cells: list[str]) -> list[str]:
    return [cell for cell in cells if cell.strip()]


def column_indexes(names: list[str], columns: str) -> list[int]:
    """Empty unless all the columns are there."""
    folded = list(map(fold, names))
    wanted = [fold(columns)] if fold(columns) in folded else list(map(fold, columns.split(",")))
    return sorted({folded.index(one) for one in wanted}) if set(wanted) <= set(folded) else []


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        return []
