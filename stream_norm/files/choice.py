"""Chooses how a file is read: by the option, else by its suffix, else by its first line."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from stream_norm.errors import SettingsError
from stream_norm.files.csv_format import CsvFormat
from stream_norm.files.formats import Format, format_of
from stream_norm.files.json_formats import JsonFormat, JsonLinesFormat, starts_with_event
from stream_norm.files.lines import LineReader
from stream_norm.files.norm_format import NormFormat
from stream_norm.files.text_format import TextFormat
from stream_norm.settings import Settings

if TYPE_CHECKING:
    from stream_norm.files.parquet_format import ParquetFormat

Source: TypeAlias = (
    "TextFormat | JsonLinesFormat | JsonFormat | CsvFormat | NormFormat | ParquetFormat"
)


class TableOptions(NamedTuple):
    """The options that only some formats take."""

    columns: str | None = None
    delimiter: str | None = None
    keep_original: bool = False


def choose_source(
    reader: LineReader, path: Path, named: Format | None, table: TableOptions, settings: Settings
) -> Source:
    chosen = named or format_of(path)
    if chosen is Format.CSV:
        delimiter = "\t" if table.delimiter == r"\t" else table.delimiter
        if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\r\n '):
            raise SettingsError(f"--delimiter cannot be {delimiter!r}; write one mark, such as ;")
        return CsvFormat(settings, delimiter, table.keep_original)
    if table.delimiter is not None:
        raise SettingsError("--delimiter needs --format csv")
    if chosen is Format.PARQUET:
        from stream_norm.files.parquet_format import ParquetFormat

        return ParquetFormat(settings, table.keep_original)
    if table.keep_original:
        raise SettingsError("--keep-original needs --format csv or parquet")
    # Collectors write events a line under any suffix, and read so a bad one costs only itself.
    is_open = chosen is Format.JSON or (named is None and chosen in (None, Format.TEXT))
    if is_open and starts_with_event(reader, settings):
        chosen = Format.JSONL
    if chosen is Format.JSONL:
        return JsonLinesFormat()
    if chosen is Format.JSON:
        return JsonFormat(settings)
    if table.columns is not None:
        raise SettingsError("--column needs --format csv, parquet, jsonl or json")
    return NormFormat(settings.max_characters) if chosen is Format.NORM else TextFormat()
