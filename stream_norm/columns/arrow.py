"""PyArrow, or a message that says how to get it."""

from stream_norm.errors import SettingsError

try:
    import pyarrow as pa
    from pyarrow import parquet
except ModuleNotFoundError as error:
    message = "Parquet and Arrow need PyArrow: pip install 'stream-norm[parquet]'"
    raise SettingsError(message) from error

__all__ = ["pa", "parquet"]
