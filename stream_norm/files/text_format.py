"""A post a line in, and exactly one line out for each."""

from collections.abc import Iterator

from stream_norm.files.converter import Converter
from stream_norm.files.entries import Entry, new_entry
from stream_norm.files.lines import LineReader


class TextFormat:
    """A lone CR ends a post and stays a CR, so lines match however a reader counts them."""

    def read(self, reader: LineReader) -> Iterator[Entry]:
        for number, text, problem in reader.lines():
            text = text.rstrip("\r\n")
            if "\r" in text and not problem:
                *posts, text = text.split("\r")
                yield from (Entry(number, post, after="\r") for post in posts)
            yield new_entry((number, text, problem, (), None, "\n"))

    def convert(self, entries: list[Entry], converter: Converter) -> bytes:
        # A decoded entity such as &#10; must not start a line.
        lines = [
            result.text.replace("\n", " ").replace("\r", " ") + entry.after
            for entry, result in zip(entries, converter.normalize(entries), strict=True)
        ]
        return "".join(lines).encode()
