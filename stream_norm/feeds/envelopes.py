"""Recognises which feed an event comes from, by its fields."""

from collections.abc import Mapping, Sequence

from stream_norm.errors import BadInputError
from stream_norm.feeds import bluesky, mastodon, twitter
from stream_norm.feeds.field_paths import FieldPaths
from stream_norm.feeds.posts import Event, Item, object_at, read_delete


class EnvelopeReader:
    """Gives the posts and deletes in a parsed event; nothing for a like, a follow or a notice."""

    def __init__(self, paths: FieldPaths) -> None:
        self._paths = paths
        self._paths_are_set = paths != FieldPaths()

    def read(self, event: object) -> Sequence[Item]:
        if isinstance(event, list):
            return self._read_page(event, {})
        return self._read_object(event, {}, may_nest=True)

    def _read_object(
        self, event: object, included: Mapping[str, Event], *, may_nest: bool
    ) -> Sequence[Item]:
        if not isinstance(event, dict):
            raise BadInputError("the event is not a JSON object")
        if event.get("deleted") is True:
            return [read_delete(self._paths.read_id(event))]
        if self._paths_are_set and (post := self._paths.read(event)):
            return [post]
        # A status may have a `text` field too, so this comes first.
        if "content" in event and ("account" in event or "spoiler_text" in event):
            return [mastodon.read_status(event)]
        if "text" in event or "full_text" in event:
            return [twitter.read_tweet(event, included)]
        if "did" in event and "kind" in event:
            return bluesky.read_jetstream(event)
        if "delete" in event:
            return twitter.read_delete_notice(object_at(event, "delete"))
        if "event" in event and ("stream" in event or isinstance(event.get("payload"), str)):
            return mastodon.read_stream_event(event)
        if may_nest:
            data = event.get("data", event.get("statuses"))
            if isinstance(data, list):
                return self._read_page(data, twitter.included_tweets(event))
            if isinstance(data, dict):
                return self._read_object(data, twitter.included_tweets(event), may_nest=False)
        if twitter.is_notice(event):
            return []
        raise BadInputError(
            f"the event has no {self._paths.text!r} field and is of no known feed; "
            "set text_field to the path of its text"
        )

    def _read_page(self, page: list[object], included: Mapping[str, Event]) -> list[Item]:
        items: list[Item] = []
        for event in page:
            try:
                items.extend(self._read_object(event, included, may_nest=False))
            except BadInputError as error:
                items.append(error)
        return items
