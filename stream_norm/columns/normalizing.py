"""Normalizing a column, a slice at a time, so that few posts are Python objects at once."""

from collections.abc import Callable
from typing import Any, Final

from stream_norm.columns.arrow import pa
from stream_norm.columns.types import DETAILS, result_type
from stream_norm.errors import BadInputError
from stream_norm.feeds.records import edit_fields, hashtag_fields
from stream_norm.text.edits import Hashtag, Result

_SLICE_ROWS: Final = 8192


def normalize_texts(texts: Any, normalize: Callable[[str], Result]) -> Any:
    return _mapped(texts, lambda text: normalize(text).text, None)


def normalize_in_detail(
    texts: Any, normalize: Callable[[str], tuple[Result, list[Hashtag]]]
) -> Any:
    def details(text: str) -> dict[str, object]:
        result, tags = normalize(text)
        return {"text": result.text, "edits": edit_fields(result), "hashtags": hashtag_fields(tags)}

    return _mapped(texts, details, DETAILS)


def _mapped(texts: Any, convert: Callable[[str], object], kind: pa.DataType | None) -> Any:
    """An array for an array, and a chunked array for anything else."""
    column = pa.chunked_array(texts if hasattr(texts, "__arrow_c_stream__") else [texts])
    if (strings := result_type(column.type)) is None:
        raise BadInputError(f"the column holds {column.type}, and not strings")
    kind = strings if kind is None else kind
    chunks = []
    for start in range(0, len(column), _SLICE_ROWS):
        values: list[object] = []
        try:
            for text in column.slice(start, _SLICE_ROWS).to_pylist():
                values.append(None if text is None else convert(text))
        except BadInputError as error:
            raise BadInputError(f"row {start + len(values) + 1}: {error}") from error
        chunks.append(pa.array(values, kind))
    result = pa.chunked_array(chunks, kind)
    return result.combine_chunks() if isinstance(texts, pa.Array) else result
