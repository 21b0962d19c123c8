"""What comes out for a file: the same kind of file, or its records in some shape."""

from pathlib import Path
from typing import Final

from stream_norm.errors import SettingsError
from stream_norm.files.choice import Source
from stream_norm.files.converter import FileFormat
from stream_norm.files.csv_format import CsvFormat
from stream_norm.files.events import RecordsFormat
from stream_norm.files.formats import Format, format_of, suffix_of
from stream_norm.files.norm_format import NormFormat
from stream_norm.files.text_format import TextFormat
from stream_norm.settings import Settings

_NOT_WRITTEN: Final = (".parquet", ".xlsx", ".xls", ".zip")


def plan_output(
    source: Source, file: Path, output: Path | None, named: Format | None, settings: Settings
) -> tuple[FileFormat, Format | None]:
    """The conversion, and the shape of the records if it gives records."""
    shape = None if output is None else format_of(output)
    # A suffix that --format overrules for the input says nothing of the output, and nor does .txt.
    if named not in (None, shape) and shape in (format_of(file), Format.TEXT):
        shape = None
    if output is not None and suffix_of(output) in _NOT_WRITTEN:
        raise SettingsError(f"cannot write {output}: use .txt, .csv, .jsonl or .json")
    if isinstance(source, NormFormat):
        if shape in (None, Format.NORM, Format.TEXT):
            return source, None
    elif shape is not Format.NORM:
        if isinstance(source, TextFormat) and shape in (None, Format.TEXT):
            return source, None
        if isinstance(source, CsvFormat) and shape in (None, Format.CSV):
            return source, None
        return RecordsFormat(source, settings), shape or Format.JSONL
    raise SettingsError(f"cannot write {output}: a .norm file converts to no other, or from any")
