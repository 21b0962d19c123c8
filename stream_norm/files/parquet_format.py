"""A Parquet file in, and the same table out with its text columns normalized."""

from collections.abc import Iterator
from typing import Any, Final

import orjson

from stream_norm.columns.arrow import pa, parquet
from stream_norm.columns.types import result_type
from stream_norm.errors import BadInputError
from stream_norm.files.arrow_batches import as_bytes, plain_values
from stream_norm.files.converter import Converter
from stream_norm.files.csv_format import RESULT_SUFFIX, event_names
from stream_norm.files.csv_header import column_indexes, fold
from stream_norm.files.entries import Entry, new_entry
from stream_norm.files.lines import LineReader
from stream_norm.settings import Settings

_BATCH_ROWS: Final = 4096
# With no buffer, a whole row group would be read at once, and a file may have only one.
_BUFFER_BYTES: Final = 262_144


class _Rows(list[Entry]):
    """An entry for each row of `batch`."""

    batch: pa.RecordBatch


class ParquetFormat:
    """With `keep_original`, each result goes in a new column beside its text."""

    def __init__(self, settings: Settings, keep_original: bool) -> None:
        self._settings = settings
        self._keep_original = keep_original
        self._texts: list[int] = []
        # Whether each entry is to hold its row's other columns, as an event needs.
        self.has_fields = True
        # Whether its times are in the old type that Spark writes, and reads as no other.
        self.has_int96 = False

    def read(self, reader: LineReader) -> Iterator[list[Entry]]:
        number = 1
        for batch in self._batches(reader):
            yield self._rows(batch, number)
            number += len(batch)

    def fields(self, entry: Entry) -> dict[str, Any]:
        fields: dict[str, Any] = orjson.loads(entry.cells[0])
        return fields

    def convert(self, entries: list[Entry], converter: Converter) -> bytes:
        assert isinstance(entries, _Rows)
        batch, normalize = entries.batch, converter.normalize
        metadata = batch.schema.metadata
        for at in reversed(self._texts):
            field = batch.schema.field(at)
            texts = zip(entries, batch.column(at).to_pylist(), strict=True)
            results = [text and normalize(entry, text).text for entry, text in texts]
            column = pa.array(results, result_type(field.type))
            if self._keep_original:
                batch = batch.add_column(at + 1, field.name + RESULT_SUFFIX, column)
            else:
                batch = batch.set_column(at, field.with_type(column.type), column)
        return as_bytes(batch.replace_schema_metadata(metadata))

    def _batches(self, reader: LineReader) -> Iterator[pa.RecordBatch]:
        """At least one, so that a table with no rows keeps its columns."""
        if reader.size is None:
            raise BadInputError("Parquet is read from its end, so it cannot come through a pipe")
        try:
            file = parquet.ParquetFile(
                reader.source,
                buffer_size=_BUFFER_BYTES,
                pre_buffer=False,
                # Nanoseconds would overflow for a date such as 9999-12-31.
                coerce_int96_timestamp_unit="us",
            )
            self.has_int96 = any(column.physical_type == "INT96" for column in file.schema)
            self._texts = self._text_columns(file.schema_arrow)
            if not file.metadata.num_rows:
                yield pa.RecordBatch.from_pylist([], file.schema_arrow)
            for group in range(file.num_row_groups):
                yield from file.iter_batches(_BATCH_ROWS, [group], use_threads=False)
        except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
            raise BadInputError(f"the input cannot be read as Parquet: {error}") from error

    def _text_columns(self, schema: pa.Schema) -> list[int]:
        wanted = self._settings.text_field
        texts = column_indexes(schema.names, wanted)
        if not texts:
            raise BadInputError(
                f"no column is named {wanted!r}; name one of these with --column: "
                + ", ".join(map(repr, schema.names))
            )
        for field in map(schema.field, texts):
            if result_type(field.type) is None:
                raise BadInputError(f"the column {field.name!r} holds {field.type}, not strings")
            if list(map(fold, schema.names)).count(fold(field.name)) > 1:
                raise BadInputError(f"several columns are named {field.name!r}; rename one")
            if self._keep_original and field.name + RESULT_SUFFIX in schema.names:
                raise BadInputError(f"there is a column {field.name + RESULT_SUFFIX!r} already")
        return texts

    def _rows(self, batch: pa.RecordBatch, first: int) -> _Rows:
        try:
            columns = [batch.column(at).to_pylist() for at in self._texts]
        except UnicodeDecodeError as error:
            raise BadInputError(f"a text from row {first:,} on is not valid UTF-8") from error
        texts = columns[0]
        if len(columns) > 1:
            texts = ["\n".join(filter(None, row)) for row in zip(*columns, strict=True)]
        langs = column_indexes(batch.schema.names, self._settings.lang_field)
        tags = batch.column(langs[0]).to_pylist() if langs else [None] * len(batch)
        cells = self._other_cells(batch) if self.has_fields else [()] * len(batch)
        rows = _Rows(
            [
                new_entry((number, text or "", None, others, tag, ""))
                for number, (text, others, tag) in enumerate(
                    zip(texts, cells, tags, strict=True), first
                )
            ]
        )
        rows.batch = batch
        return rows

    def _other_cells(self, batch: pa.RecordBatch) -> list[Any]:
        """For each row, one cell of JSON."""
        names = event_names(batch.schema.names, self._settings)
        rows: list[dict[str, object]] = [{} for _ in range(len(batch))]
        for at, name in enumerate(names):
            if at not in self._texts:
                for row, value in zip(rows, plain_values(batch.column(at)), strict=True):
                    if value is not None:
                        row[name] = value
        return [(orjson.dumps(row, default=str).decode(),) for row in rows]
