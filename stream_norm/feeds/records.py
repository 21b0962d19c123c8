"""Output records, in schema 1."""

from collections.abc import Sequence
from typing import Any, Final

import orjson

from stream_norm.errors import BadInputError
from stream_norm.feeds.items import Delete, FeedPost
from stream_norm.feeds.times import utc_time
from stream_norm.text.edits import Hashtag, Result

SCHEMA: Final = 1


def delete_record(delete: Delete, author: str | None) -> bytes:
    """`author` is the pseudonym of a deleted account."""
    account = {} if author is None else {"author": author}
    return orjson.dumps({"schema": SCHEMA, "id": delete.id, **account, "deleted": True})


def edit_fields(result: Result) -> list[dict[str, object]]:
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
    return edits


def hashtag_fields(hashtags: Sequence[Hashtag]) -> list[dict[str, str]]:
    return [{"tag": tag, "words": words} for tag, words in hashtags]


def post_record(
    post: FeedPost,
    lang: str,
    lexicon: str | None,
    result: Result,
    hashtags: Sequence[Hashtag],
    author: str | None,
    passed: dict[str, object] | None,
) -> bytes:
    record: dict[str, Any] = {
        "schema": SCHEMA,
        "id": post.id,
        "lang": lang,
        "lexicon": lexicon,
        "text": result.text,
        "edits": edit_fields(result),
    }
    if hashtags:
        record["hashtags"] = hashtag_fields(hashtags)
    if post.created_at is not None:
        record["created_at"] = post.created_at
        if time := utc_time(post.created_at):
            record["time"] = time
    if author is not None:
        record["author"] = author
    if passed:
        record["input"] = passed
    try:
        return orjson.dumps(record)
    except orjson.JSONEncodeError as error:
        raise BadInputError(f"the record cannot be written as JSON: {error}") from error
