"""Mastodon: statuses, and the events of its streaming API."""

from stream_norm.errors import BadInputError
from stream_norm.feeds.parsing import parse_exactly
from stream_norm.feeds.posts import Event, Item, Post, object_at, read_delete, read_id, read_text
from stream_norm.feeds.status_html import html_to_text


def read_status(status: Event) -> Post:
    """Read a status. A boost keeps its own id and time, and takes the boosted text."""
    written = object_at(status, "reblog") or status
    text, spans = html_to_text(read_text(written.get("content"), "content"))
    post_id = read_id(status.get("id"))
    return Post(post_id, text, written.get("language"), status.get("created_at"), status, spans)


def read_stream_event(event: Event) -> list[Item]:
    payload = event.get("payload")
    if event["event"] == "delete":
        return [read_delete(payload)]
    if event["event"] not in ("update", "status.update"):
        return []
    status = parse_exactly(payload) if isinstance(payload, str) else payload
    if not isinstance(status, dict):
        raise BadInputError("the payload of the Mastodon event is not a status")
    return [read_status(status)]
