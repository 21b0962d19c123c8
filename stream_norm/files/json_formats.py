"""Files of events: one a line, or a JSON document."""

from collections.abc import Iterator

from stream_norm.errors import BadInputError
from stream_norm.feeds.parsing import parse_exactly
from stream_norm.files.entries import BlockEntries, Entry, grouped, new_entry
from stream_norm.files.json_document import JsonDocument
from stream_norm.files.lines import Block, LineReader, lines_of
from stream_norm.pipeline.pipeline import envelopes_from
from stream_norm.settings import Settings


class _Events:
    def fields(self, entry: Entry) -> None:
        """Its text is an event already."""


class JsonLinesFormat(_Events):
    def read(self, reader: LineReader) -> Iterator[BlockEntries]:
        if reader.first_line().rstrip() in ("[", "{"):
            raise BadInputError("line 1: this JSON spans lines; read it with --format json")
        for block in reader.blocks(carriage_return_ends_line=True):
            yield BlockEntries(block, _entries)


class JsonFormat(_Events):
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def read(self, reader: LineReader) -> Iterator[list[Entry]]:
        return grouped(reader, JsonDocument(reader, envelopes_from(self._settings)).entries())


def starts_with_event(reader: LineReader, settings: Settings) -> bool:
    line = reader.first_line()
    if not line.startswith("{") or len(line.encode(errors="replace")) > reader.max_length:
        return False
    try:
        return envelopes_from(settings).knows(parse_exactly(line))
    except BadInputError:
        return False


def _entries(block: Block) -> list[Entry]:
    return [
        new_entry((number, text.strip(), problem, (), None, ""))
        for number, text, problem in lines_of(block)
    ]
