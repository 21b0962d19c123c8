"""Reads `overrides.tsv`, as an editor or a spreadsheet saves it."""

import csv
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Final

from stream_norm.list_files import ListError, error_at, list_lines, tidy
from stream_norm.overrides.entries import NEVER_MATCHES, make_override, unmatchable
from stream_norm.pack.pack import Pack

OVERRIDES_FILE: Final = "overrides.tsv"
_DELIMITERS: Final = "\t;,"
_HEADER: Final = ("noisy", "standard")


def read_overrides(path: Path, pack: Pack | None = None) -> dict[str, str]:
    """With `pack`, also refuse the entries that its language could never match."""
    overrides: dict[str, str] = {}
    numbers: dict[str, int] = {}
    for number, noisy, written in _pairs(path):
        try:
            key, standard = make_override(noisy, written)
        except ListError as error:
            raise error_at(path, number, str(error)) from error
        if overrides.setdefault(key, standard) != standard:
            earlier = f"line {numbers[key]} maps it to {overrides[key]!r}"
            raise error_at(path, number, f"{key!r} is mapped to {standard!r}, but {earlier}")
        numbers.setdefault(key, number)
    if pack is not None and (keys := unmatchable(overrides, pack)):
        raise error_at(path, numbers[keys[0]], f"{keys[0]!r} {NEVER_MATCHES}")
    return overrides


def _pairs(path: Path) -> Iterator[tuple[int, str, str]]:
    rows = _rows(path)
    first_rows: list[tuple[int, list[str]]] = []
    columns = None
    for number, cells in rows:
        first_rows.append((number, cells))
        names = [cell.lower() for cell in cells]
        if all(name in names for name in _HEADER):
            columns = [names.index(name) for name in _HEADER]
            first_rows.clear()
            break
        # A row of one cell above the header is a title.
        if sum(map(bool, cells)) > 1:
            break
    for number, cells in chain(first_rows, rows):
        if columns is not None:
            cells = [cells[column] if column < len(cells) else "" for column in columns]
        pair = [cell for cell in cells if cell]
        if len(pair) > 2:
            remedy = "to have other columns, head two of them noisy and standard"
            raise error_at(path, number, f"it has {len(pair)} cells, not 2; {remedy}")
        if len(pair) == 1:
            raise error_at(
                path, number, f"{pair[0]!r} stands alone; write noisy, a tab, then standard"
            )
        if pair and tuple(map(str.lower, pair)) != _HEADER:
            yield number, pair[0], pair[1]


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    lines = list(list_lines(path))
    delimiter = next((mark for mark in _DELIMITERS if any(mark in line for _, line in lines)), "\t")
    for number, line in lines:
        try:
            cells = next(
                csv.reader([line], delimiter=delimiter, skipinitialspace=True, strict=True)
            )
        except csv.Error as error:
            raise error_at(path, number, f"{error}; check its quotes") from error
        yield number, [tidy(cell) for cell in cells]
