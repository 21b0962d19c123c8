"""A post a line in, and exactly one line out for each."""

from collections.abc import Iterator

from stream_norm.files.converter import Converter
from stream_norm.files.entries import BlockEntries, Entry, new_entry
from stream_norm.files.lines import Block, LineReader, lines_of


class TextFormat:
    """A lone CR ends a post and stays a CR, so lines match however a reader counts them."""

    def read(self, reader: LineReader) -> Iterator[BlockEntries]:
        for block in reader.blocks():
            yield BlockEntries(block, _entries)

    def fields(self, entry: Entry) -> dict[str, str]:
        return {}

    def convert(self, entries: list[Entry], converter: Converter) -> bytes:
        lines = [one_line(converter.normalize(one, one.text).text) + one.after for one in entries]
        return "".join(lines).encode()


def one_line(text: str) -> str:
    """A line break that `&#10;` or `<br>` has become must not start a line."""
    return text.replace("\n", " ").replace("\r", " ")


def _entries(block: Block) -> list[Entry]:
    entries: list[Entry] = []
    for number, text, problem in lines_of(block):
        text = text.rstrip("\r\n")
        if "\r" in text and not problem:
            *posts, text = text.split("\r")
            entries += [Entry(number, post, after="\r") for post in posts]
        entries.append(new_entry((number, text, problem, (), None, "\n")))
    return entries
