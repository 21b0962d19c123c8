"""The entries of any file as events, and their records as the worker would write them."""

from collections.abc import Iterable, Iterator
from typing import Any, Protocol

import orjson

from stream_norm.errors import BadInputError
from stream_norm.files.converter import Converter
from stream_norm.files.entries import Entry
from stream_norm.files.lines import LineReader
from stream_norm.pipeline.pipeline import BadPageError
from stream_norm.settings import Settings


class EventSource(Protocol):
    def read(self, reader: LineReader) -> Iterator[Iterable[Entry]]: ...

    def fields(self, entry: Entry) -> dict[str, Any] | None:
        """What the file says of a post besides its text. None if the text is a whole event."""


def event_of(entry: Entry, fields: dict[str, Any], lang: str | None, settings: Settings) -> bytes:
    """A post as the worker expects it. Its line number stands in for an id."""
    event = fields | {settings.text_field: entry.text}
    event.setdefault(settings.id_field, str(entry.number))
    if tag := lang or entry.tag:
        event[settings.lang_field] = tag
    return orjson.dumps(event)


class RecordsFormat:
    """A record a line, for the events of `source`."""

    def __init__(self, source: EventSource, settings: Settings) -> None:
        self._source = source
        self._settings = settings

    def read(self, reader: LineReader) -> Iterator[Iterable[Entry]]:
        return self._source.read(reader)

    def convert(self, entries: list[Entry], converter: Converter) -> bytes:
        output: list[bytes] = []
        pipeline, fields_of = converter.pipeline, self._source.fields
        for entry in entries:
            if entry.problem or not entry.text:
                continue
            if (fields := fields_of(entry)) is None:
                event = entry.text.encode()
            else:
                event = event_of(entry, fields, converter.forced_lang, self._settings)
            private = pipeline.private_posts
            try:
                records = pipeline.process(event)
            except BadInputError as error:
                converter.report(entry, str(error))
                records = error.records if isinstance(error, BadPageError) else []
            else:
                if not records and pipeline.private_posts == private:
                    converter.count_skip()
            output += records
        return b"\n".join([*output, b""])
