"""A place in a JSON document of any size. The standard parser reads each value that is not huge.

It accepts what a line of JSON may hold, such as NaN and half an emoji, which ijson does not.
"""

import json
import re
from collections.abc import Iterator
from typing import Final, NamedTuple

from stream_norm.errors import BadInputError

_PARSER: Final = json.JSONDecoder(parse_int=str)
_BETWEEN_VALUES: Final = re.compile(r"[\s,:;]*+")
_IN_STRING: Final = re.compile(r'(?:[^"\\]++|\\.)*+', re.DOTALL)
_EMPTY_ARRAY: Final = re.compile(r"\[\s*+]")
# X's archive is a script: window.YTD.tweets.part0 = [
_ASSIGNMENT: Final = re.compile(r"\s*+[\w.$ ]++=")


class Value(NamedTuple):
    parsed: object
    text: str


class JsonCursor:
    """It holds more than `max_length` characters ahead, and about twice that at most."""

    def __init__(self, chunks: Iterator[str], max_length: int) -> None:
        self.line = 1
        self._chunks = chunks
        self._max_length = max_length
        self._text = ""
        self._at = 0
        self._is_whole = False
        # Raised only when all that came before it has been read.
        self._failure: BadInputError | None = None
        self.advance(0)
        if assignment := _ASSIGNMENT.match(self._text):
            self.advance(assignment.end())

    def mark(self) -> str:
        """Go to the next value or bracket, and give its first character; nothing at the end."""
        while self._skip(_BETWEEN_VALUES):
            pass
        if self._at == len(self._text) and self._failure:
            raise self._failure
        return self._text[self._at : self._at + 1]

    def is_at_empty_array(self) -> bool:
        return self.mark() == "[" and _EMPTY_ARRAY.match(self._text, self._at) is not None

    def value(self) -> Value | None:
        """The value that starts here, unless it is too long or not valid."""
        try:
            parsed, end = _PARSER.raw_decode(self._text, self._at)
        except (ValueError, RecursionError):
            return None
        text = self._text[self._at : end]
        fits = len(text.encode(errors="replace")) <= self._max_length
        return Value(parsed, text) if fits else None

    def skip_string(self) -> None:
        if self.mark() != '"':
            raise self.error()
        self.advance(1)
        while self._skip(_IN_STRING):
            pass
        if not self._text.startswith('"', self._at):
            raise self.error()
        self.advance(1)

    def error(self) -> BadInputError:
        cause = "ends too soon" if self._at == len(self._text) else "is not valid"
        return self._failure or BadInputError(f"line {self.line}: the JSON {cause}")

    def advance(self, count: int) -> None:
        self.line += self._text.count("\n", self._at, self._at + count)
        self._at += count
        ahead = len(self._text) - self._at
        if ahead > self._max_length or self._is_whole:
            return
        pieces = [self._text[self._at :]]
        try:
            while ahead <= 2 * self._max_length:
                chunk = next(self._chunks, "")
                if not chunk:
                    self._is_whole = True
                    break
                pieces.append(chunk)
                ahead += len(chunk)
        except BadInputError as error:
            self._is_whole, self._failure = True, error
        self._text, self._at = "".join(pieces), 0

    def _skip(self, pattern: re.Pattern[str]) -> bool:
        match = pattern.match(self._text, self._at)
        count = match.end() - self._at if match else 0
        self.advance(count)
        return count > 0
