"""Makes input events of the posts in a file."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import orjson

from stream_norm.errors import BadInputError, SettingsError
from stream_norm.feeds.field_paths import value_at
from stream_norm.feeds.items import Delete, FeedPost
from stream_norm.feeds.parsing import parse_exactly
from stream_norm.files.choice import TableOptions, choose_source
from stream_norm.files.entries import Entry
from stream_norm.files.events import event_of
from stream_norm.files.formats import Format, format_of
from stream_norm.files.lines import open_lines
from stream_norm.files.norm_format import NormFormat
from stream_norm.pipeline.pipeline import Pipeline
from stream_norm.service.clients.publisher import Event, is_sendable
from stream_norm.settings import Settings


class EventFile(NamedTuple):
    """Without a format, the suffix decides; failing that, a line of JSON is an event."""

    path: Path
    format: Format | None = None
    lang: str | None = None
    column: str | None = None
    encoding: str = "utf-8"


def read_events(file: EventFile, settings: Settings) -> Iterator[tuple[list[Event], list[str]]]:
    """Yield events in batches, as soon as they have arrived, with the problems of bad lines."""
    named = file.format or format_of(file.path) or Format.TEXT
    is_mixed = file.format is None and named is Format.TEXT
    pipeline = Pipeline(settings)
    in_file = settings.model_copy(update={"text_field": file.column or settings.text_field})
    with open_lines(
        file.path, max_length=settings.max_record_bytes, encoding=file.encoding
    ) as reader:
        source = choose_source(reader, file.path, named, TableOptions(), in_file)
        if isinstance(source, NormFormat):
            raise SettingsError("a .norm file holds tokens; send text, CSV or JSON")
        for entries in source.read(reader):
            events, problems = [], []
            for entry in entries:
                if entry.problem:
                    problems.append(f"line {entry.number}: {entry.problem}")
                elif entry.text.strip():
                    is_event = is_mixed and _is_json_object(entry.text)
                    fields = None if is_event else source.fields(entry)
                    value = _value(entry, fields, file, settings)
                    if not is_sendable(value, settings):
                        problems.append(
                            f"line {entry.number}: over max_message_bytes, even compressed"
                        )
                    else:
                        events.append(Event(event_key(value, pipeline), value))
            yield events, problems


def _is_json_object(text: str) -> bool:
    try:
        return text.lstrip().startswith("{") and isinstance(orjson.loads(text), dict)
    except orjson.JSONDecodeError:
        return False


def _value(
    entry: Entry, fields: dict[str, str] | None, file: EventFile, settings: Settings
) -> bytes:
    if fields is not None and settings.input_format != "text":
        return event_of(entry, fields, file.lang, settings)
    if fields is None and file.column:
        return _with_text(entry.text, file.column, settings)
    return entry.text.encode()


def _with_text(text: str, column: str, settings: Settings) -> bytes:
    """An event whose post is also where the worker looks for it."""
    with suppress(BadInputError):
        event = parse_exactly(text)
        if isinstance(event, dict) and (post := value_at(event, column)) is not None:
            return json.dumps(event | {settings.text_field: post}).encode()
    return text.encode()


def event_key(value: bytes, pipeline: Pipeline) -> bytes | None:
    """The post's id, so that a delete follows its post into the same partition."""
    try:
        items = pipeline.read(value)
    except BadInputError:
        return None
    # An edited post comes with deletes of its earlier versions.
    if not items or not all(isinstance(item, Delete) for item in items[1:]):
        return None
    post_id = items[0].id if isinstance(items[0], FeedPost | Delete) else None
    return None if post_id is None else post_id.encode()
