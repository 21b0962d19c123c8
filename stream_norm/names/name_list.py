"""A list of names, indexed to find them and the words that look like theirs."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Final, final

from mypy_extensions import i64
from rapidfuzz.distance import OSA

from stream_norm.pack.spelling import plain_form, squeeze, word_key
from stream_norm.tables.hashing import Sieve, hash_of
from stream_norm.words.terms import Terms

# Examples: both words of `Erling Haaland`, and all of `McDonald's` and `Coca-Cola`.
_WORD: Final = re.compile(r"(?<!\w)[^\W\d_]+(?:['-][^\W\d_]+)*(?!\w)")
_MARKS: Final = re.compile("['\\-\u0300-\u036f]")
# Shorter strings are one letter from some name by chance.
SHORTEST_RESPELLED: Final = 5
_SHORTEST_SLIPPED: Final = 6
LONGEST_RESPELLED: Final = 30


@final
class NameWord:
    """A word of a name, with the keys of what the name has before and after it."""

    def __init__(self, name: str, start: i64, end: i64) -> None:
        self.text = name[start:end]
        self.key = word_key(self.text)
        self.letters = bare(self.key)
        self.before = word_key(name[:start])
        self.after = word_key(name[end:])


def bare(key: str) -> str:
    """Without accents, apostrophes and hyphens."""
    if key.isascii() and key.isalpha():
        return key
    return _MARKS.sub("", unicodedata.normalize("NFD", key))


@final
class NameList:
    """It does not change once it is made, so all languages and threads share one."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = sorted({plain_form(name) for name in names})
        keys = [word_key(name) for name in self.names]
        self.terms = Terms([form for key in keys for form in _loose_forms(key)])
        self.words: set[str] = set()
        self._by_squeezed: dict[str, list[NameWord]] = {}
        self._by_deletion: dict[str, list[NameWord]] = {}
        for name in self.names:
            for match in _WORD.finditer(name):
                self._add(NameWord(name, match.start(), match.end()))
        self._deletions = Sieve(self._by_deletion)

    def _add(self, word: NameWord) -> None:
        self.words.add(word.key)
        letters = word.letters
        if SHORTEST_RESPELLED <= len(letters) <= LONGEST_RESPELLED:
            self._by_squeezed.setdefault(squeeze(letters), []).append(word)
            if len(letters) >= _SHORTEST_SLIPPED:
                for cut in range(1, len(letters) + 1):
                    form = letters[:cut] + letters[cut + 1 :]
                    self._by_deletion.setdefault(form, []).append(word)

    def with_same_letters(self, letters: str) -> list[NameWord]:
        """The words that differ only in their marks, and in how often a letter is written."""
        return self._by_squeezed.get(squeeze(letters)) or []

    def one_slip_from(self, letters: str) -> list[NameWord]:
        """Another start or end makes another word: `Teslas`, `Ronalda`, `Kristian`."""
        found: list[NameWord] = []
        length: i64 = len(letters)
        head: i64 = 0
        for cut in range(1, length + 1):
            head = hash_of(letters, cut - 1, cut, head)
            if self._deletions.may_hold(hash_of(letters, cut + 1, length, head)):
                found += self._by_deletion.get(letters[:cut] + letters[cut + 1 :]) or []
        return [word for word in found if _is_inner_slip(letters, word.letters)]


def _is_inner_slip(written: str, meant: str) -> bool:
    has_same_end = written[-1] == meant[-1] or written[-2:] == meant[:-3:-1]
    return has_same_end and OSA.distance(written, meant) == 1


def _loose_forms(key: str) -> list[str]:
    """People leave a name's punctuation out: `dr pepper`, `jay z`."""
    if " " not in key and "-" not in key:
        return [key]
    words = [word.rstrip(".,:!") for word in key.replace("-", " ").split()]
    loose = " ".join([word for word in words if word])
    return [key, loose] if " " in loose else [key]
