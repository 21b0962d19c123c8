"""A post a line in, and exactly one line out for each."""

from collections.abc import Iterator

from stream_norm.files.converter import Converter
from stream_norm.files.entries import Entry
from stream_norm.files.lines import LineReader


class TextFormat:
    def read(self, reader: LineReader) -> Iterator[Entry]:
        for number, text, problem in reader.lines():
            yield Entry(number, text.rstrip("\r\n"), problem)

    def convert(self, entries: list[Entry], converter: Converter) -> bytes:
        lines = []
        for entry, (text, _) in zip(entries, converter.normalize(entries), strict=True):
            # A decoded entity such as &#10; must not start a line.
            if "\r" in text and "\r" not in entry.text:
                text = text.replace("\r", " ")
            lines.append(text.replace("\n", " "))
        return "\n".join([*lines, ""]).encode()
