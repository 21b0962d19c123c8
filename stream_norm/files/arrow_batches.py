"""Arrow batches: as the bytes that a conversion gives, and as values that JSON and CSV can hold."""

from typing import Any

from stream_norm.columns.arrow import pa


def as_bytes(batch: pa.RecordBatch) -> bytes:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, batch.schema) as stream:
        stream.write_batch(batch)
    data: bytes = sink.getvalue().to_pybytes()
    return data


def from_bytes(data: bytes) -> pa.RecordBatch:
    return pa.ipc.open_stream(data).read_next_batch()


def plain_values(column: pa.Array) -> list[Any]:
    """Python's own times would lose nanoseconds, so Arrow writes them as text."""
    if pa.types.is_temporal(column.type) or pa.types.is_decimal(column.type):
        column = column.cast(pa.string())
    values: list[Any] = column.to_pylist()
    return values
