"""Characters in the compiled modules: sets of them, and their case."""

from collections.abc import Callable, Iterable
from typing import Final, final

from mypy_extensions import i64

# Compiled, `text.lower()` would end `ΟΔΟΣ` with the wrong sigma.
lowered: Final[Callable[[str], str]] = str.lower


@final
class Characters:
    """Tested by code point. A `set` would need a new string for each letter past Latin-1."""

    def __init__(self, characters: Iterable[str]) -> None:
        codes = [ord(character) for character in characters]
        members = bytearray(max(codes, default=0) + 1)
        for code in codes:
            members[code] = 1
        self._members = bytes(members)

    def has(self, code: i64) -> bool:
        return code < len(self._members) and self._members[code] != 0

    def occur_in(self, text: str) -> bool:
        return self.first_in(text) < len(text)

    def first_in(self, text: str) -> i64:
        """Where the first of them is, or the text's length."""
        at: i64 = 0
        while at < len(text) and not self.has(ord(text[at])):
            at += 1
        return at

    def make_up(self, text: str) -> bool:
        return self.end_of_run(text, 0, len(text)) == len(text)

    def end_of_run(self, text: str, start: i64, end: i64) -> i64:
        """Where the first other character in `text[start:end]` is, or `end`."""
        while start < end and self.has(ord(text[start])):
            start += 1
        return start
