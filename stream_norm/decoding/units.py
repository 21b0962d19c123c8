"""Units: the tokens of a chunk of text, each with all that is known of it out of context."""

from typing import Final, final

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
from stream_norm.text.edits import Edit, new_edit
from stream_norm.text.masks import Masks, mask_edit
from stream_norm.text.tokenizer import is_one_word, tokenize_chunk
from stream_norm.text.tokens import (
    EMOTICON,
    NUMBER,
    PUNCTUATION,
    SPACE,
    TAG,
    URL,
    USER,
    WORD,
    Token,
)

# Five packs with full caches take about 500 MB.
CACHED_CHUNKS: Final = 100_000
# A word that touches one of these may be only part of one: 'em, goin', beauti…, pre-, c++.
_PARTIAL_BEFORE: Final = frozenset("'’‘´`-_\\#@$%=+^")
_PARTIAL_AFTER: Final = frozenset("'’´`…-_\\@$%=+^")
# A lone letter or digit is a word only between such marks: not in `a)`, `m/s` or `[2]`.
_OPENERS: Final = frozenset('("“„«,.!?…')
_CLOSERS: Final = frozenset(',.!?;"”»…،؟')
_LONGEST_CLIPPED: Final = 2
_LONGEST_BRIEF_NAME: Final = 3
_ASIDES: Final = frozenset({USER, URL, EMOTICON, TAG})


@final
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
        # Whether it may change, and is so short that its neighbours may show it to be a symbol.
        self.brief = False
        # Whether it stands outside the sentence, as a link does.
        self.aside = False
        # The next unit of its chunk. A chain is quicker to walk than a list for each chunk.
        self.following: Unit | None = None

    def is_noisy(self) -> bool:
        return self.word is not None and self.word.change is not None


@final
class Units:
    """Makes and caches the units of chunks. Without `words` it only masks."""

    def __init__(
        self, words: WordTypes | None, masks: Masks, min_confidence: float, romanize: bool
    ) -> None:
        self._words = words
        self._masks = masks
        self._min_confidence = min_confidence
        self._romanize = romanize
        self._cache: dict[str, Unit] = {}

    def of_chunk(self, chunk: str) -> Unit | None:
        """The first unit of the chunk."""
        first = self._cache.get(chunk)
        if first is None and chunk:
            if self._words is not None and is_one_word(chunk):
                first = self._of_written(0, chunk, True, self._words)
            else:
                for unit in reversed(self._analyse(tokenize_chunk(chunk))):
                    unit.following = first
                    first = unit
            if first is not None and len(chunk) <= LONGEST_CACHED and first.kind != URL:
                if len(self._cache) >= CACHED_CHUNKS:
                    self._cache.clear()
                self._cache[chunk] = first
        return first

    def of_token(self, offset: int, token: Token) -> Unit:
        """The unit of a token that is not a word."""
        unit = Unit(offset, token.text, token.kind, symbol_of(token))
        if token.kind != PUNCTUATION:
            unit.aside = token.kind in _ASIDES
            unit.edit = mask_edit(self._masks, token)
        return unit

    def of_word(self, offset: int, text: str, word: WordType, editable: bool, shape: int) -> Unit:
        unit = Unit(offset, text, WORD, word.symbols if editable else word.key)
        unit.word = word
        unit.shape = shape
        if editable:
            change = word.change
            unit.editable = True
            unit.starts_phrase = word.followers is not None
            # A capital may mark a name, which only the context can tell.
            doubtful = change is not None and shape != LOWER and change.method != "override"
            unit.ambiguous = doubtful or not word.settled
            longest = _LONGEST_CLIPPED if shape == LOWER else _LONGEST_BRIEF_NAME
            if len(text) <= longest and (word.readings or unit.starts_phrase):
                unit.brief = change is None or change.method != "override"
            if change is not None and not unit.ambiguous:
                unit.edit = self.word_edit(text, shape, change, change.probability)
        return unit

    def word_edit(self, text: str, shape: int, reading: Reading, confidence: float) -> Edit | None:
        confidence = int(confidence * 100 + 0.5) / 100
        replacement = follow(text, shape, reading.text)
        if confidence < self._min_confidence or replacement == text:
            return None
        return new_edit((0, len(text), WORD, text, replacement, reading.method, confidence, None))

    def _analyse(self, tokens: list[Token]) -> list[Unit]:
        words = self._words
        if words is not None and len(tokens) > 1 and _has_listed_sign(tokens, words):
            tokens = _join_listed(tokens, words)
        units: list[Unit] = []
        offset = 0
        for number, token in enumerate(tokens):
            kind, text = token.kind, token.text
            if words is not None and (kind == WORD or (kind == NUMBER and words.is_listed(text))):
                editable = len(tokens) == 1 or _stands_alone(tokens, number)
                cut = words.spelling.elision_length(text)
                if cut == 0 or words.is_listed(word_key(text)):
                    units.append(self._of_written(offset, text, editable, words))
                else:
                    units += self._of_elided(offset, text[:cut], text[cut:], editable, words)
            elif kind != SPACE:
                units.append(self.of_token(offset, token))
            offset += len(text)
        return units

    def _of_elided(
        self, offset: int, elision: str, host: str, editable: bool, words: WordTypes
    ) -> list[Unit]:
        word = words.unelided(word_key(elision), word_key(host)) if host.islower() else None
        if word is not None:
            return [self.of_word(offset, elision + host, word, editable, shape_of(elision))]
        return [
            self._of_written(offset, elision, False, words),
            self._of_written(offset + len(elision), host, editable, words),
        ]

    def _of_written(self, offset: int, text: str, editable: bool, words: WordTypes) -> Unit:
        key = word_key(text)
        if editable and not text.isascii() and not words.is_overridden(key):
            spelling = words.spelling
            plain = plain_letters(text, spelling)
            if self._romanize:
                plain = romanized(plain, spelling)
            if plain != text and word_key(plain) != key:
                return self._of_transliterated(offset, text, plain, words)
        shape = LOWER if key == text else shape_of(text)
        return self.of_word(offset, text, words.get(key, shape != LOWER), editable, shape)

    def _of_transliterated(self, offset: int, text: str, plain: str, words: WordTypes) -> Unit:
        key = word_key(plain)
        word = words.get(key, capitalised=True)
        unit = self.of_word(offset, text, word, False, shape_of(text))
        if self._romanize or word.standard:
            reading = Reading(plain, RULE_PROBABILITY, "transliteration", key)
            if words.guards.allow(text, key):
                unit.edit = self.word_edit(text, LOWER, reading, RULE_PROBABILITY)
        return unit


def _has_listed_sign(tokens: list[Token], words: WordTypes) -> bool:
    return any(kind == PUNCTUATION and text in words.listed_signs for kind, text in tokens)


def _join_listed(tokens: list[Token], words: WordTypes) -> list[Token]:
    """Make one word of tokens that the lexicon lists together: `b/c`, `goin'`, `'em`."""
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
