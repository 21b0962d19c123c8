"""Any JSON, read by dotted field paths."""

from typing import NamedTuple

from stream_norm.feeds.items import Event, FeedPost, read_id, read_text


def value_at(event: object, path: str) -> object:
    """The value at a path such as `payload.parts.0.body`, or None."""
    if isinstance(event, dict) and path in event:
        return event[path]
    value = event
    for name in path.split("."):
        if isinstance(value, dict):
            value = value.get(name)
        elif isinstance(value, list) and name.isdecimal() and int(name) < len(value):
            value = value[int(name)]
        else:
            return None
    return value


class FieldPaths(NamedTuple):
    """Where an event keeps each part of its post."""

    text: str = "text"
    id: str = "id"
    lang: str = "lang"
    created_at: str = "created_at"

    def read(self, event: Event) -> FeedPost | None:
        """The post, or None if the event has nothing at the text's path."""
        text = value_at(event, self.text)
        if text is None:
            return None
        return FeedPost(
            self.read_id(event),
            read_text(text, self.text),
            value_at(event, self.lang),
            value_at(event, self.created_at),
            event,
        )

    def read_id(self, event: Event) -> str | None:
        return read_id(value_at(event, self.id))
