"""A live stream's posts before and after, with no broker between."""

from collections.abc import AsyncIterator
from contextlib import aclosing, suppress

import orjson

from stream_norm.errors import BadInputError
from stream_norm.feeds.items import FeedPost
from stream_norm.pipeline.pipeline import Pipeline
from stream_norm.service.ingest.connection import Stream, follow

# Someone is waiting to see something.
_MOST_FAILURES = 4


async def preview(stream: Stream, pipeline: Pipeline, count: int) -> AsyncIterator[tuple[str, str]]:
    """Passes over all that is not a post with text."""
    shown = set()
    async with aclosing(follow(stream, most_failures=_MOST_FAILURES)) as events:
        async for event in events:
            with suppress(BadInputError):
                for post in pipeline.read(event):
                    if isinstance(post, FeedPost) and post.text.strip() and post.id not in shown:
                        yield post.text, orjson.loads(pipeline.record(post))["text"]
                        shown.add(post.id)
            if len(shown) >= count:
                return
