import pytest

from stream_norm.errors import BadInputError
from stream_norm.pipeline.pipeline import Pipeline
from stream_norm.settings import Settings


def test_a_bluesky_uri_is_hashed_in_a_simple_event_too():
    event = b'{"id": "at://did:plc:abc/app.bsky.feed.post/3k", "text": "hi", "lang": "nl"}'
    [record] = Pipeline(Settings()).process(event)
    assert b"did:plc" not in record


def test_an_unknown_post_with_an_errors_field_is_not_taken_for_a_notice():
    with pytest.raises(BadInputError, match="no known feed"):
        Pipeline(Settings()).process(b'{"id": "1", "body": "a post", "errors": [{"a": 1}]}')
