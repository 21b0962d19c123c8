"""Whether a word is a clear misspelling of a listed name, by what one language's pack knows."""

from typing import Final, final

from mypy_extensions import i64
from rapidfuzz.distance import OSA

from stream_norm.names.name_list import NameList, NameWord, bare
from stream_norm.pack.spelling import squeeze, word_key
from stream_norm.pack.vocabulary import (
    CASE_HABIT,
    FOREIGN,
    NAME,
    NOISE,
    OFTEN_CAPITALISED,
    RARITY,
    SLANG,
    has_origin,
    trait,
)
from stream_norm.tables.chunk_cache import ChunkCache
from stream_norm.words.readings import Reading, WordType
from stream_norm.words.word_types import WordTypes

# A reading of the pack's that is this likely makes a misspelling unclear.
_RIVAL_PROBABILITY: Final = 0.1
# A shorter word with a capital is as likely to be someone else's name.
_SHORTEST_WITH_CAPITAL: Final = 8
_NONE: Final[list[NameWord]] = []


@final
class Misspellings:
    def __init__(self, names: NameList, words: WordTypes) -> None:
        self._names = names
        self._words = words
        self._cache: ChunkCache[list[NameWord]] = ChunkCache()

    def meant_by(self, text: str, start: i64, end: i64) -> list[NameWord]:
        """The words of names that `text[start:end]` may be, if the rest of the name is around."""
        meant = self._cache.get(text, start, end)
        if meant is None:
            written = text[start:end]
            meant = self._search(written) or _NONE
            if self._cache.is_full():
                self._cache = ChunkCache()
            self._cache.add(written, meant)
        return meant

    def _search(self, written: str) -> list[NameWord]:
        key = word_key(written)
        names, words, letters = self._names, self._words, bare(key)
        same = names.with_same_letters(letters)
        near = same or names.one_slip_from(letters)
        if not near or key in names.words or words.is_overridden(key):
            return _NONE
        word = words.get(key)
        if word.standard or has_origin(word.traits, NAME | FOREIGN | SLANG | NOISE):
            return _NONE
        # What several posts of the pack's corpus had, and it found no reading for, is a word.
        if not (same or word.readings) and trait(word.traits, RARITY):
            return _NONE
        if words.is_left(key):
            return _NONE
        return [
            one
            for one in near
            if self._is_clear(written, letters, one, bool(same))
            if not words.guards.refusal(key, one.key)
            if not self._has_rival(word, one, bool(same))
        ]

    def _is_clear(self, written: str, letters: str, name: NameWord, has_same_letters: bool) -> bool:
        """Many names are one letter from another: `Colson` and `Colton`."""
        spelling = self._words.spelling
        # Nobody adds an accent or an apostrophe by accident.
        if letters != word_key(written) and name.letters == name.key:
            return False
        if has_same_letters or name.before or name.after or sorted(letters) == sorted(name.letters):
            return True
        if written[0].isupper() and len(name.letters) < _SHORTEST_WITH_CAPITAL:
            return False
        return (
            len(letters) != len(name.letters)
            or spelling.skeleton(letters) == spelling.skeleton(name.letters)
            or spelling.sound(letters) == spelling.sound(name.letters)
        )

    def _has_rival(self, word: WordType, name: NameWord, has_same_letters: bool) -> bool:
        for reading in word.readings[1:]:
            if reading.text.lower() == name.key:
                # `appple` is the fruit, whatever else is called Apple.
                if not (name.before or name.after) and self._is_common_word(name.key):
                    return True
            elif _is_as_near(word.key, reading, has_same_letters):
                return True
        return False

    def _is_common_word(self, key: str) -> bool:
        vocabulary = self._words.vocabulary
        is_capitalised = trait(vocabulary.traits(key), CASE_HABIT) >= OFTEN_CAPITALISED
        return vocabulary.is_word(key) and not is_capitalised


def _is_as_near(key: str, reading: Reading, has_same_letters: bool) -> bool:
    if reading.probability < _RIVAL_PROBABILITY:
        return False
    written, meant = bare(key), bare(reading.symbols)
    if reading.method == "lexicon" or squeeze(written) == squeeze(meant):
        return True
    return not has_same_letters and OSA.distance(written, meant) <= 1
