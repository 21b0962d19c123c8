"""Writing Arrow batches as Parquet or as CSV, and making them of CSV rows or of records."""

import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any, Final

import orjson

from stream_norm.columns.arrow import pa, parquet
from stream_norm.columns.types import RECORD
from stream_norm.files.arrow_batches import as_bytes, from_bytes, plain_values
from stream_norm.files.converter import Converter
from stream_norm.files.csv_format import CsvFormat, csv_cell, csv_line, plain_cell
from stream_norm.files.entries import Entry
from stream_norm.files.lines import LineReader
from stream_norm.files.output import Write, passed_names

# This much is held until it is written. Larger groups compress and scan little better.
_ROW_GROUP_BYTES: Final = 16 * 2**20


class _Sink(io.RawIOBase):
    def __init__(self, write: Write) -> None:
        self._write = write

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._write(bytes(data))
        return len(data)


@contextmanager
def writing_parquet(write: Write, has_int96: Callable[[], bool] = bool) -> Iterator[Write]:
    """Takes the bytes of a batch at a time. `has_int96` is asked once the first has come."""
    waiting: list[pa.RecordBatch] = []
    writer = None
    size = 0

    def flush() -> None:
        nonlocal writer, size
        table = pa.Table.from_batches(waiting) if waiting else pa.table({})
        writer = writer or parquet.ParquetWriter(
            _Sink(write), table.schema, use_deprecated_int96_timestamps=has_int96()
        )
        if len(table):
            writer.write_table(table)
        waiting.clear()
        size = 0

    def take(data: bytes) -> None:
        nonlocal size
        waiting.append(from_bytes(data))
        size += len(data)
        if size >= _ROW_GROUP_BYTES:
            flush()

    try:
        yield take
        flush()
    finally:
        if writer is not None:
            writer.close()


def writing_csv(write: Write, delimiter: str) -> Write:
    """Takes the bytes of a batch at a time."""
    is_first = True

    def take(data: bytes) -> None:
        nonlocal is_first
        batch = from_bytes(data)
        rows: list[Any] = [batch.schema.names] if is_first else []
        rows += zip(*map(plain_values, batch.columns), strict=True)
        is_first = False
        lines = [csv_line(list(map(csv_cell, row)), delimiter, "\r\n") for row in rows]
        write("".join(lines).encode())

    return take


def records_batch(lines: bytes, passed: Sequence[str]) -> bytes:
    """`passed` are the paths in the records' `input`. A value of theirs becomes a string."""
    names = passed_names(passed, RECORD.names)
    records = list(map(orjson.loads, lines.splitlines()))
    for record in records:
        values = [record.get("created_at"), *map(record.get("input", {}).get, passed)]
        for name, value in zip(["created_at", *names], values, strict=True):
            record[name] = None if value is None else plain_cell(value)
        record["time"] = datetime.fromisoformat(record["time"]) if "time" in record else None
        record.setdefault("deleted", False)
    schema = pa.schema([*RECORD, *[pa.field(name, pa.string()) for name in names]])
    return as_bytes(pa.RecordBatch.from_pylist(records, schema))


class CsvBatches:
    """A CSV file's rows as batches, in which every column holds strings."""

    def __init__(self, table: CsvFormat) -> None:
        self._table = table

    def read(self, reader: LineReader) -> Iterator[Iterable[Entry]]:
        return self._table.read(reader)

    def convert(self, entries: list[Entry], converter: Converter) -> bytes:
        names = self._table.names()
        filled = [entry for entry in entries if "".join(entry.cells).strip()]
        rows = [self._table.row(entry, converter, for_sheet=False) for entry in filled]
        columns = [[row[at] if at < len(row) else "" for row in rows] for at in range(len(names))]
        return as_bytes(pa.record_batch([pa.array(one, pa.string()) for one in columns], names))
