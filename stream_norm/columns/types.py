"""The Arrow types of a record's fields."""

from typing import Final

from stream_norm.columns.arrow import pa

_TEXT: Final = pa.string()
EDITS: Final = pa.list_(
    pa.struct(
        {
            **dict.fromkeys(["start", "end"], pa.int32()),
            **dict.fromkeys(["kind", "from", "to", "method", "category"], _TEXT),
            "confidence": pa.float64(),
            "polarity": _TEXT,
        }
    )
)
HASHTAGS: Final = pa.list_(pa.struct({"tag": _TEXT, "words": _TEXT}))
DETAILS: Final = pa.struct({"text": _TEXT, "edits": EDITS, "hashtags": HASHTAGS})
RECORD: Final = pa.schema(
    {
        **dict.fromkeys(["id", "lang", "lexicon", "created_at"], _TEXT),
        "time": pa.timestamp("ms", "UTC"),
        **dict.fromkeys(["author", "text"], _TEXT),
        "hashtags": HASHTAGS,
        "edits": EDITS,
        "deleted": pa.bool_(),
    }
)


def result_type(texts: pa.DataType) -> pa.DataType | None:
    """The type of a column's normalized texts. None if it holds no texts."""
    values = texts.value_type if pa.types.is_dictionary(texts) else texts
    if values in (_TEXT, pa.large_string(), pa.string_view()):
        return values
    # What pandas and others make of a column that is all empty.
    return _TEXT if pa.types.is_null(values) else None
