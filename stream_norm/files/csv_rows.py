"""The rows of a CSV file, read so that a stray quote costs one row and not the rest of the file."""

import csv
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from stream_norm.files.lines import Line


class Row(NamedTuple):
    """`is_retried` marks a row that a bad row before it had swallowed."""

    number: int
    cells: list[str]
    problem: str | None
    is_retried: bool


def read_rows(
    lines: Iterator[Line], delimiter: str, *, padded: bool, max_length: int
) -> Iterator[Row]:
    """`padded` says that blanks follow each delimiter."""
    taken: list[Line] = []
    retries: deque[Line] = deque()

    def texts() -> Iterator[str]:
        length = 0
        while line := retries.popleft() if retries else next(lines, None):
            length = len(line.text) + (length if taken else 0)
            taken.append(line)
            if length > max_length + len("\r\n"):
                raise csv.Error(f"the row is longer than max_record_bytes, {max_length:,}")
            yield line.text

    csv.field_size_limit(max(csv.field_size_limit(), max_length))
    retried_up_to = 0
    while True:
        try:
            for cells in csv.reader(
                texts(), delimiter=delimiter, skipinitialspace=padded, strict=True
            ):
                number = taken[0].number
                problem = next((line.problem for line in taken if line.problem), None)
                taken.clear()
                yield Row(number, cells, problem, number <= retried_up_to)
        except csv.Error as error:
            first, last = taken[0].number, taken[-1].number
            # No line is retried twice, which keeps the time linear.
            again = [line for line in taken[1:] if line.number > retried_up_to]
            lost = len(taken) - len(again)
            extent = f", up to line {first + lost - 1}" if lost > 1 else ""
            retries.extendleft(reversed(again))
            retried_up_to = max(retried_up_to, last)
            taken.clear()
            yield Row(first, [], f"not valid CSV{extent} ({error}); check its quotes", False)
        else:
            return
