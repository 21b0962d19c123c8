"""An event a line in, and its records out, as the worker would write them."""

from collections.abc import Iterator
from typing import Final

from stream_norm.errors import BadInputError
from stream_norm.files.converter import Converter
from stream_norm.files.entries import BlockEntries, Entry, new_entry
from stream_norm.files.lines import Block, LineReader, lines_of
from stream_norm.pipeline.pipeline import BadPageError

_INDENTED: Final = "this JSON spans lines; put each event on one line, as `jq -c` does"


class JsonLinesFormat:
    def read(self, reader: LineReader) -> Iterator[BlockEntries]:
        for block in reader.blocks(carriage_return_ends_line=True):
            yield BlockEntries(block, _entries)

    def convert(self, entries: list[Entry], converter: Converter) -> bytes:
        output: list[bytes] = []
        for entry in entries:
            if entry.problem or not entry.text:
                continue
            try:
                records = converter.pipeline.process(entry.text.encode())
            except BadInputError as error:
                converter.report(entry, str(error))
                records = error.records if isinstance(error, BadPageError) else []
            else:
                if not records:
                    converter.count_skip()
            output += records
        return b"\n".join([*output, b""])


def _entries(block: Block) -> list[Entry]:
    entries: list[Entry] = []
    for number, text, problem in lines_of(block):
        text = text.strip()
        problem = _INDENTED if text in ("[", "{") else problem
        entries.append(new_entry((number, text, problem, (), None, "")))
    return entries
