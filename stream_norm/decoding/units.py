"""Units: the tokens of a chunk of text, each with all that is known of it out of context."""

from typing import Final

from stream_norm.candidates.transliteration import plain_letters, romanized
from stream_norm.decoding.shapes import LOWER, follow, shape_of
from stream_norm.decoding.words import (
    LONGEST_CACHED,
    RULE_PROBABILITY,
    Reading,
    WordType,
    WordTypes,
)
from stream_norm.pack.language_model import symbol_of
from stream_norm.pack.spelling import word_key
from stream_norm.text.edits import Edit
from stream_norm.text.masks import Masks
from stream_norm.text.tokenizer import tokenize_chunk
from stream_norm.text.tokens import EMOTICON, NUMBER, PUNCTUATION, SPACE, WORD, Token

# About 30 MB when full; the 100,000 most recent chunks cover nine in ten of a feed's.
_CACHED_CHUNKS: Final = 100_000
# A word that touches one of these may be only part of one: 'em, goin', beauti…, pre-, c++.
_PARTIAL_BEFORE: Final = frozenset("'’‘´`-_\\#@$%=+^")
_PARTIAL_AFTER: Final = frozenset("'’´`…-_\\@$%=+^")
# A lone letter or digit is a word only between such marks: not in `a)`, `m/s` or `[2]`.
_OPENERS: Final = frozenset('("“„«,.!?…')
_CLOSERS: Final = frozenset(',.!?;"”»…،؟')
_LONGEST_CLIPPED: Final = 2


class Unit:
    def __init__(self, offset: int, text: str, kind: str, symbols: str) -> None:
        self.offset = offset
        self.text = text
        self.kind = kind
        # How the language model sees the unit under its best reading.
        self.symbols = symbols
        self.word: WordType | None = None
        self.shape = LOWER
        # The edit that holds in any context, with offsets that start at 0.
        self.edit: Edit | None = None
        self.editable = False
        self.ambiguous = False
        self.starts_phrase = False


class Units:
    """Makes and caches the units of chunks. Without `words` it only masks."""

    def __init__(
        self, words: WordTypes | None, masks: Masks, min_confidence: float, romanize: bool
    ) -> None:
        self._words = words
        self._masks = masks
        self._min_confidence = min_confidence
        self._romanize = romanize
        self._cache: dict[str, list[Unit]] = {}
        self._phrase_starts: set[str] = set()
        if words is not None:
            self._phrase_starts.update(words.pack.spelling.conventions.clitics)
            self._phrase_starts.update([elision[:-1] for elision in words.pack.spelling.elisions])
            self._phrase_starts.update([key.split()[0] for key in words.listed_phrases()])

    def of_chunk(self, chunk: str) -> list[Unit]:
        units = self._cache.get(chunk)
        if units is None:
            units = self._analyse(tokenize_chunk(chunk))
            if len(chunk) <= LONGEST_CACHED:
                if len(self._cache) >= _CACHED_CHUNKS:
                    self._cache.clear()
                self._cache[chunk] = units
        return units

    def of_token(self, offset: int, token: Token) -> Unit:
        """The unit of a token that is not a word."""
        unit = Unit(offset, token.text, token.kind, symbol_of(token))
        if token.kind != PUNCTUATION:
            unit.edit = self._masks.edit(token, 0)
        return unit

    def of_word(self, offset: int, text: str, word: WordType, editable: bool) -> Unit:
        unit = Unit(offset, text, WORD, word.best.symbols if editable else word.key)
        unit.word = word
        unit.shape = shape_of(text)
        unit.editable = editable
        unit.starts_phrase = editable and word.key in self._phrase_starts
        if editable and len(word.readings) > 1:
            # A capital may mark a name, which only the context can tell.
            doubtful = unit.shape != LOWER and word.noisy and word.best.method != "override"
            unit.ambiguous = doubtful or not word.settled
            if word.noisy and not unit.ambiguous:
                unit.edit = self.word_edit(text, unit.shape, word.best, word.best.probability)
        return unit

    def word_edit(self, text: str, shape: int, reading: Reading, confidence: float) -> Edit | None:
        confidence = round(confidence, 2)
        replacement = follow(text, shape, reading.text)
        if confidence < self._min_confidence or replacement == text:
            return None
        return Edit(0, len(text), WORD, text, replacement, reading.method, confidence)

    def _analyse(self, tokens: list[Token]) -> list[Unit]:
        words = self._words
        if words is not None and len(tokens) > 1:
            tokens = _join_listed(tokens, words)
        units: list[Unit] = []
        offset = 0
        for number, token in enumerate(tokens):
            kind, text = token.kind, token.text
            if words is not None and (kind == WORD or (kind == NUMBER and words.is_listed(text))):
                editable = len(tokens) == 1 or _stands_alone(tokens, number)
                parts = words.pack.spelling.split_elision(text)
                if len(parts) == 1 or words.is_listed(word_key(text)):
                    units.append(self._of_written(offset, text, editable, words))
                else:
                    units += self._of_elided(offset, parts[0], parts[1], editable, words)
            elif kind != SPACE:
                units.append(self.of_token(offset, token))
            offset += len(text)
        return units

    def _of_elided(
        self, offset: int, elision: str, host: str, editable: bool, words: WordTypes
    ) -> list[Unit]:
        word = words.unelided(word_key(elision), word_key(host)) if host.islower() else None
        if word is not None:
            return [self.of_word(offset, elision + host, word, editable)]
        return [
            self._of_written(offset, elision, False, words),
            self._of_written(offset + len(elision), host, editable, words),
        ]

    def _of_written(self, offset: int, text: str, editable: bool, words: WordTypes) -> Unit:
        key = word_key(text)
        if editable and not text.isascii() and not words.is_overridden(key):
            spelling = words.pack.spelling
            plain = plain_letters(text, spelling)
            if self._romanize:
                plain = romanized(plain, spelling)
            if plain != text and word_key(plain) != key:
                return self._of_transliterated(offset, text, plain, words)
        return self.of_word(offset, text, words.get(key, shape_of(text) != LOWER), editable)

    def _of_transliterated(self, offset: int, text: str, plain: str, words: WordTypes) -> Unit:
        key = word_key(plain)
        word = words.get(key, capitalised=True)
        unit = self.of_word(offset, text, word, editable=False)
        if self._romanize or word.standard:
            reading = Reading(plain, RULE_PROBABILITY, "transliteration", key)
            if words.guards.allow(text, key):
                unit.edit = self.word_edit(text, LOWER, reading, RULE_PROBABILITY)
        return unit


def _join_listed(tokens: list[Token], words: WordTypes) -> list[Token]:
    """Make one word of tokens that the lexicon lists together: `b/c`, `w/`, `'em`."""
    joined: list[Token] = []
    start = 0
    while start < len(tokens):
        token, size = tokens[start], 1
        if not joined or joined[-1].kind != WORD:
            text = token.text
            for end in range(start + 1, min(start + 3, len(tokens))):
                text += tokens[end].text
                glued = end + 1 < len(tokens) and tokens[end + 1].kind in (WORD, NUMBER)
                if not glued and words.is_listed(word_key(text)):
                    token, size = Token(WORD, text), end + 1 - start
        joined.append(token)
        start += size
    return joined


def _stands_alone(tokens: list[Token], number: int) -> bool:
    """Whether the tokens that touch a word leave it a whole word."""
    short = len(tokens[number].text) <= _LONGEST_CLIPPED
    if number > 0:
        before = tokens[number - 1]
        if short and before.text == ".":
            return False
        if not _is_boundary(before.kind, before.text[-1], short, _OPENERS, _PARTIAL_BEFORE):
            return False
    if number + 1 < len(tokens):
        after = tokens[number + 1]
        return _is_boundary(after.kind, after.text[0], short, _CLOSERS, _PARTIAL_AFTER)
    return True


def _is_boundary(
    kind: str, mark: str, short: bool, usual: frozenset[str], partial: frozenset[str]
) -> bool:
    if kind == PUNCTUATION:
        return mark not in partial and (not short or mark in usual)
    return kind in (SPACE, EMOTICON)
