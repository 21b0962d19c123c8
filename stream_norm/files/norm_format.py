"""The MultiLexNorm format: a token a line, and a blank line after each post."""

from collections.abc import Iterator

from stream_norm.errors import BadInputError
from stream_norm.files.converter import Converter
from stream_norm.files.entries import Entry, grouped
from stream_norm.files.lines import LineReader


class NormFormat:
    """A post that cannot be normalized comes out unchanged, so that the lines stay aligned."""

    def __init__(self, max_characters: int) -> None:
        self._max_characters = max_characters

    def read(self, reader: LineReader) -> Iterator[list[Entry]]:
        return grouped(reader, self._entries(reader))

    def _entries(self, reader: LineReader) -> Iterator[Entry]:
        tokens: list[str] = []
        first = length = 0
        problem = None
        for line in reader.lines():
            first = first or line.number
            if line.problem and not problem:
                first, problem = line.number, line.problem
            is_blank = not line.text.strip(" \t\r\n")
            if not is_blank:
                tokens.append(line.text.rstrip("\r\n").partition("\t")[0])
                length += len(tokens[-1]) + 1
            if length > self._max_characters + 1:
                problem = (
                    f"the post is longer than max_characters, {self._max_characters:,}; "
                    "put a blank line after each post"
                )
            elif not is_blank:
                continue
            yield Entry(first, " ".join(tokens), problem, tokens, after="\n" if is_blank else "")
            tokens, first, length, problem = [], 0, 0, None
        if tokens:
            yield Entry(first, " ".join(tokens), problem, tokens)

    def convert(self, entries: list[Entry], converter: Converter) -> bytes:
        lines = []
        for entry in entries:
            tokens = results = list(entry.cells)
            if tokens and not entry.problem:
                try:
                    results = converter.normalizer_for(entry).normalize_tokens(tokens)
                except BadInputError as error:
                    converter.report(entry, str(error))
            lines += [f"{token}\t{result}\n" for token, result in zip(tokens, results, strict=True)]
            lines.append(entry.after)
        return "".join(lines).encode(errors="surrogateescape")
