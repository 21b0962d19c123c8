"""Makes input events of the posts in a file."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import orjson

from stream_norm.errors import BadInputError
from stream_norm.feeds.items import Delete, FeedPost
from stream_norm.files.batches import read_batches
from stream_norm.files.converter import FileFormat
from stream_norm.files.csv_format import CsvFormat
from stream_norm.files.entries import Entry
from stream_norm.files.lines import open_lines
from stream_norm.files.text_format import TextFormat
from stream_norm.pipeline.pipeline import Pipeline
from stream_norm.service.clients.publisher import Event
from stream_norm.settings import Settings

_FORMATS = {".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl", ".csv": "csv", ".tsv": "csv"}


class EventFile(NamedTuple):
    """Without a format, the suffix decides; failing that, a line of JSON is an event."""

    path: Path
    format: str | None = None
    lang: str | None = None
    column: str | None = None
    encoding: str = "utf-8"


def read_events(file: EventFile, settings: Settings) -> Iterator[tuple[list[Event], list[str]]]:
    """Yield events in batches, as soon as they have arrived, with the problems of bad lines."""
    name = file.format or _FORMATS.get(Path(file.path.name.lower().removesuffix(".gz")).suffix)
    lines: FileFormat = TextFormat()
    if name == "csv":
        columns = settings.model_copy(update={"text_field": file.column or settings.text_field})
        lines = CsvFormat(columns, None)
    pipeline = Pipeline(settings)
    with open_lines(
        file.path, max_length=settings.max_record_bytes, encoding=file.encoding
    ) as reader:
        for batch in read_batches(reader, lines, None):
            events, problems = [], []
            for entry in batch.entries:
                if entry.problem:
                    problems.append(f"line {entry.number}: {entry.problem}")
                elif entry.text.strip():
                    is_event = name == "jsonl" or (name is None and _is_json_object(entry.text))
                    value = entry.text.encode() if is_event else _wrap(entry, file.lang, settings)
                    if len(value) > settings.max_message_bytes:
                        problems.append(f"line {entry.number}: longer than max_message_bytes")
                    else:
                        events.append(Event(_key(value, pipeline), value))
            yield events, problems


def _is_json_object(text: str) -> bool:
    try:
        return text.lstrip().startswith("{") and isinstance(orjson.loads(text), dict)
    except orjson.JSONDecodeError:
        return False


def _wrap(entry: Entry, lang: str | None, settings: Settings) -> bytes:
    """A post as the worker expects it, with its line number for an id."""
    if settings.input_format == "text":
        return entry.text.encode()
    event = {settings.id_field: str(entry.number), settings.text_field: entry.text}
    if tag := lang or entry.tag:
        event[settings.lang_field] = tag
    return orjson.dumps(event)


def _key(value: bytes, pipeline: Pipeline) -> bytes | None:
    """The post's id, so that a delete follows its post into the same partition."""
    try:
        items = pipeline.read(value)
    except BadInputError:
        return None
    if len(items) == 1 and isinstance(items[0], FeedPost | Delete) and items[0].id is not None:
        return items[0].id.encode()
    return None
