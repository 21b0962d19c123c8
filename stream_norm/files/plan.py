"""What comes out for a file: the same kind of file, another kind of table, or its records."""

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Final, NamedTuple

from stream_norm.errors import SettingsError
from stream_norm.files.choice import Source
from stream_norm.files.converter import FileFormat
from stream_norm.files.csv_format import CsvFormat
from stream_norm.files.events import RecordsFormat
from stream_norm.files.formats import Format, format_of, suffix_of
from stream_norm.files.json_formats import JsonFormat, JsonLinesFormat
from stream_norm.files.norm_format import NormFormat
from stream_norm.files.output import Write, shaping_records
from stream_norm.files.text_format import TextFormat
from stream_norm.settings import Settings

if TYPE_CHECKING:
    from stream_norm.files.parquet_format import ParquetFormat

_NOT_WRITTEN: Final = (".xlsx", ".xls", ".zip")
_TABLES: Final = (None, Format.CSV, Format.PARQUET)


class Plan(NamedTuple):
    """`shaping` takes what `conversion` gives, and writes the output's bytes."""

    conversion: FileFormat
    shaping: Callable[[Write], AbstractContextManager[Write]] = nullcontext

    @property
    def gives_records(self) -> bool:
        return isinstance(self.conversion, RecordsFormat)


def plan_output(
    source: Source, file: Path, output: Path | None, named: Format | None, settings: Settings
) -> Plan:
    shape = None if output is None else format_of(output)
    # A suffix that --format overrules for the input says nothing of the output, and nor does .txt.
    if named not in (None, shape) and shape in (format_of(file), Format.TEXT):
        shape = None
    if output is not None and suffix_of(output) in _NOT_WRITTEN:
        raise SettingsError(f"cannot write {output}: use .txt, .csv, .parquet, .jsonl or .json")
    if isinstance(source, NormFormat) and shape in (None, Format.NORM, Format.TEXT):
        return Plan(source)
    if isinstance(source, NormFormat) or shape is Format.NORM:
        raise SettingsError(
            f"cannot write {output}: a .norm file converts to no other, or from any"
        )
    delimiter = "\t" if output is not None and suffix_of(output) == ".tsv" else ","
    if isinstance(source, TextFormat):
        if shape in (None, Format.TEXT):
            return Plan(source)
    elif isinstance(source, CsvFormat):
        if shape in _TABLES:
            return _csv_as_parquet(source) if shape is Format.PARQUET else Plan(source)
    elif not isinstance(source, JsonLinesFormat | JsonFormat) and shape in _TABLES:
        if output is None and sys.stdout.isatty():
            raise SettingsError("Parquet is not for a screen; name a file with --output")
        return _parquet_as_table(source, shape, delimiter)
    records, passed = RecordsFormat(source, settings), settings.pass_through
    if shape is Format.PARQUET:
        return Plan(records, partial(_records_as_parquet, passed=passed))
    return Plan(records, lambda write: shaping_records(write, shape, delimiter, passed))


def _csv_as_parquet(source: CsvFormat) -> Plan:
    from stream_norm.files.table_output import CsvBatches, writing_parquet

    return Plan(CsvBatches(source), writing_parquet)


def _parquet_as_table(source: "ParquetFormat", shape: Format | None, delimiter: str) -> Plan:
    from stream_norm.files.table_output import writing_csv, writing_parquet

    source.has_fields = False
    if shape is Format.CSV:
        return Plan(source, lambda write: nullcontext(writing_csv(write, delimiter)))
    return Plan(source, lambda write: writing_parquet(write, lambda: source.has_int96))


@contextmanager
def _records_as_parquet(write: Write, passed: tuple[str, ...]) -> Iterator[Write]:
    from stream_norm.files.table_output import records_batch, writing_parquet

    with writing_parquet(write) as take:
        take(records_batch(b"", passed))
        yield lambda lines: take(records_batch(lines, passed))
