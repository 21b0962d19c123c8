"""Finding listed terms in a text. A term is any run of words, digits and punctuation."""

import unicodedata
from collections.abc import Iterable
from html import escape
from typing import final

from librt.strings import isalnum
from mypy_extensions import i64

from stream_norm.pack.spelling import lower_case
from stream_norm.tables.hashing import Sieve, hash_of


@final
class Found:
    def __init__(self, start: i64, end: i64, key: str) -> None:
        self.start = start
        self.end = end
        self.key = key


def folded(text: str) -> str:
    """As near to its key as it can be brought without moving any offset."""
    text = lower_case(text)
    return text if text.isascii() else text.replace("’", "'").replace("\u00a0", " ")


@final
class Terms:
    """Takes keys, as `word_key` gives them. Time does not grow with their number."""

    def __init__(self, keys: Iterable[str]) -> None:
        self._keys: dict[str, str] = {}
        for key in keys:
            self._keys[key] = key
            self._keys[unicodedata.normalize("NFD", key)] = key
            self._keys[escape(key, quote=False)] = key
        beginnings: set[str] = set()
        pieces: set[str] = set()
        for form in self._keys:
            end: i64 = 0
            while end < len(form):
                start, end = end, _end_of_piece(form, end)
                pieces.add(form[start:end])
                beginnings.add(form[:end])
        self._beginnings = Sieve(beginnings)
        self._pieces = Sieve(pieces)
        self._wholes = Sieve(self._keys)

    def has_piece_of(self, text: str) -> bool:
        """False if no term can overlap this text. It is far quicker than `find`."""
        text = folded(text)
        end: i64 = 0
        while end < len(text):
            start, end = end, _end_of_piece(text, end)
            if self._pieces.may_hold(hash_of(text, start, end)):
                return True
        return False

    def has_start_of(self, text: str) -> bool:
        """False if no term can hold this text."""
        return self.has_piece_of(text[: _end_of_piece(text, 0)])

    def find(self, text: str) -> list[Found]:
        """Those that cut no run of letters and digits, by their start and then their end."""
        text = folded(text)
        found: list[Found] = []
        length: i64 = len(text)
        start: i64 = 0
        while start < length:
            if ord(text[start]) == ord(" "):
                start += 1
                continue
            following = end = _end_of_piece(text, start)
            hashed = hash_of(text, start, end)
            while self._beginnings.may_hold(hashed):
                if self._wholes.may_hold(hashed) and (key := self._keys.get(text[start:end])):
                    found.append(Found(start, end, key))
                if end == length:
                    break
                cut, end = end, _end_of_piece(text, end)
                hashed = hash_of(text, cut, end, hashed)
            start = following
        return found


def _end_of_piece(text: str, at: i64) -> i64:
    """A piece is a run of letters and digits, or any other character."""
    end = at + 1
    if isalnum(ord(text[at])):
        while end < len(text) and isalnum(ord(text[end])):
            end += 1
    return end
