"""Output records, in schema 1."""

from typing import Any, Final

import orjson

from stream_norm.errors import BadInputError
from stream_norm.feeds.items import Delete, FeedPost
from stream_norm.text.edits import Result

SCHEMA: Final = 1


def delete_record(delete: Delete) -> bytes:
    return orjson.dumps({"schema": SCHEMA, "id": delete.id, "deleted": True})


def post_record(
    post: FeedPost, lang: str, lexicon: str | None, result: Result, passed: dict[str, object] | None
) -> bytes:
    edits = []
    for start, end, kind, original, to, method, confidence, polarity, category in result.edits:
        edit: dict[str, object]
        if original is None:
            edit = {"start": start, "end": end, "kind": kind, "to": to}
        else:
            edit = {"start": start, "end": end, "kind": kind, "from": original, "to": to}
        if method is not None:
            edit["method"] = method
        if category is not None:
            edit["category"] = category
        if confidence is not None:
            edit["confidence"] = confidence
        if polarity is not None:
            edit["polarity"] = polarity
        edits.append(edit)
    record: dict[str, Any] = {
        "schema": SCHEMA,
        "id": post.id,
        "lang": lang,
        "lexicon": lexicon,
        "text": result.text,
        "edits": edits,
    }
    if post.created_at is not None:
        record["created_at"] = post.created_at
    if passed:
        record["input"] = passed
    try:
        return orjson.dumps(record)
    except orjson.JSONEncodeError as error:
        raise BadInputError(f"the record cannot be written as JSON: {error}") from error
