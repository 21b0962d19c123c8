"""Making units: all that is known of the tokens of a chunk out of context."""

from typing import Final, final

from mypy_extensions import i64

from stream_norm.candidates.transliteration import plain_letters, romanized
from stream_norm.pack.contrasts import look_of
from stream_norm.pack.language_model import symbol_of
from stream_norm.pack.spelling import shorten_runs, word_key
from stream_norm.pack.vocabulary import FOREIGN, has_origin, without_rarity
from stream_norm.reading.boundaries import stands_alone
from stream_norm.reading.known_words import tokenizer_of
from stream_norm.reading.unit import NO_UNIT, Link, Unit
from stream_norm.tables.bounded import BoundedCache
from stream_norm.text.categories import SPELLING
from stream_norm.text.edits import Edit, new_edit
from stream_norm.text.masks import MASK_KINDS, Masks, mask_edit
from stream_norm.text.notation import ANY_LANGUAGE
from stream_norm.text.shapes import LOWER, follow, shape_of
from stream_norm.text.tokenizer import Tokenizer
from stream_norm.text.tokens import (
    ENTITY,
    NUMBER,
    PUNCTUATION,
    SPACE,
    TAG,
    WORD,
    Token,
)
from stream_norm.words.readings import Reading, WordType
from stream_norm.words.selection import Selection
from stream_norm.words.word_types import (
    RULE_PROBABILITY,
    WordTypes,
)

_ASIDES: Final = frozenset([TAG, *[kind for kind, one in MASK_KINDS.items() if one.aside]])
# The kinds whose edits hold their text.
_QUOTED: Final = frozenset([ENTITY, *[kind for kind, one in MASK_KINDS.items() if not one.private]])
_SHARED_TOKENS: Final = 5_000


@final
class UnitMaker:
    """Without `words` it only masks. Tokens that are alike get the same unit."""

    def __init__(
        self, words: WordTypes | None, masks: Masks, selection: Selection, romanize: bool
    ) -> None:
        self._words = words
        self._masks = masks
        self._tokenizer = Tokenizer(ANY_LANGUAGE) if words is None else tokenizer_of(words.pack)
        self._selection = selection
        self._romanize = romanize
        self._shared_tokens: BoundedCache[Unit] = BoundedCache(_SHARED_TOKENS)
        self._shared_words: dict[int, Unit] = {}

    def of_plain(self, kind: str, text: str) -> Unit | Link:
        """A chunk that is one token. It is a chain if a mark after it could change what it is."""
        words = self._words
        if words is None:
            return self.of_token(kind, text)
        key = word_key(text)
        if kind == WORD and not (words.spelling.elision_length(text) or key in words.listed.stems):
            return self._of_written(text, key, True, words)
        chain = self._chain([Token(kind, text)])
        return chain if kind == WORD or key in words.listed.stems else chain.unit

    def of_chunk(self, chunk: str) -> Unit | Link:
        chain = self._chain(self._tokenizer.tokenize_chunk(chunk))
        return chain.unit if chain.size == len(chunk) else chain

    def of_token(self, kind: str, text: str) -> Unit:
        """The unit of a token that is not a word."""
        name = text if kind in _QUOTED else symbol_of(kind, text)
        unit = self._shared_tokens.get(name)
        if unit is None or unit.kind != kind:
            unit = Unit(kind, symbol_of(kind, text))
            unit.aside = kind in _ASIDES
            self._give_looks(unit, 0)
            unit.edit = mask_edit(self._masks, kind, text)
            self._shared_tokens.add(name, unit)
        return unit

    def of_word(self, text: str, word: WordType, editable: bool, shape: i64) -> Unit:
        if not (word.readings or word.refusal) and word.followers is None:
            flags = shape << 2 | i64(editable) << 1 | i64(word.marked)
            likeness = without_rarity(word.traits) << 4 | flags
            unit = self._shared_words.get(likeness)
            if unit is None:
                unit = self._shared_words[likeness] = _word_unit("", word, editable, shape)
            return unit
        unit = _word_unit(word.symbols if editable else word.key, word, editable, shape)
        unit.word = word
        self._give_looks(unit, word.best_traits if editable else word.traits)
        if editable:
            change = word.change
            unit.starts_phrase = word.followers is not None
            # A capital may mark a name, and a lone letter a symbol. Only the context can tell.
            is_name_like = shape != LOWER and shorten_runs(text) == text
            doubtful = is_name_like or len(text.removesuffix(".")) == 1
            unit.ambiguous = not word.settled or (
                doubtful and change is not None and change.method != "override"
            )
            unit.confusable = word.confusable
            if change is not None and not unit.ambiguous:
                unit.edit = self.word_edit(text, shape, change, change.probability)
        return unit

    def word_edit(self, text: str, shape: i64, reading: Reading, probability: float) -> Edit | None:
        confidence = self._selection.confidence(probability, reading.method)
        if reading.method != "override" and self._selection.refusal(confidence, reading.category):
            return None
        replacement = follow(text, shape, reading.text)
        if replacement == text:
            return None
        return new_edit(
            (0, 0, WORD, text, replacement, reading.method, confidence, None, reading.category)
        )

    def _give_looks(self, unit: Unit, traits: i64) -> None:
        """`traits` are those of its last symbol."""
        symbols = unit.symbols
        unit.first_look = unit.last_look = look_of(
            symbols, symbols.rfind(" ") + 1, len(symbols), traits
        )
        if self._words is not None and " " in symbols:
            first = symbols.partition(" ")[0]
            unit.first_look = look_of(first, 0, len(first), self._words.vocabulary.traits(first))

    def _chain(self, tokens: list[Token]) -> Link:
        words = self._words
        if words is not None and len(tokens) > 1 and _has_listed_sign(tokens, words):
            tokens = _join_listed(tokens, words)
        first = last = Link(NO_UNIT, 0, 0)
        start = 0
        for number, token in enumerate(tokens):
            kind, text = token
            if words is not None and (
                kind == WORD or (kind == NUMBER and words.listed.holds(text))
            ):
                last = self._link_word(
                    last, start, text, stands_alone(tokens, number, words.spelling), words
                )
            elif kind != SPACE:
                last = last.then(self.of_token(kind, text), start, len(text))
            start += len(text)
        return first.following or first

    def _link_word(
        self, last: Link, start: i64, text: str, editable: bool, words: WordTypes
    ) -> Link:
        key = word_key(text)
        cut = words.spelling.elision_length(text)
        if cut == 0 or words.listed.holds(key):
            return last.then(self._of_written(text, key, editable, words), start, len(text))
        elision, host = text[:cut], text[cut:]
        elision_key, host_key = word_key(elision), word_key(host)
        word = words.unelided(elision_key, host_key) if host.islower() else None
        if word is not None:
            unit = self.of_word(text, word, editable, shape_of(elision))
            return last.then(unit, start, len(text))
        last = last.then(self._of_written(elision, elision_key, False, words), start, cut)
        return last.then(self._of_written(host, host_key, editable, words), start + cut, len(host))

    def _of_written(self, text: str, key: str, editable: bool, words: WordTypes) -> Unit:
        if editable and not text.isascii():
            spelling = words.spelling
            plain = plain_letters(text, spelling)
            if self._romanize:
                plain = romanized(plain, spelling)
            if plain != text and word_key(plain) != key and not words.is_overridden(key):
                return self._of_transliterated(text, plain, words)
        shape = LOWER if key == text else shape_of(text)
        return self.of_word(text, words.get(key, shape != LOWER), editable, shape)

    def _of_transliterated(self, text: str, plain: str, words: WordTypes) -> Unit:
        key = word_key(plain)
        word = words.get(key, capitalised=True)
        unit = _word_unit(key, word, False, shape_of(text))
        unit.word = word
        if self._romanize or word.standard:
            reading = Reading(plain, RULE_PROBABILITY, "transliteration", key, SPELLING)
            if not words.guards.refusal(text, key, reading.method):
                unit.edit = self.word_edit(text, LOWER, reading, RULE_PROBABILITY)
        return unit


def _word_unit(symbols: str, word: WordType, editable: bool, shape: i64) -> Unit:
    unit = Unit(WORD, symbols)
    unit.is_word = True
    unit.editable = editable
    unit.shape = shape
    unit.traits = without_rarity(word.traits)
    unit.standard = word.standard
    unit.marked = word.marked
    unit.foreign = has_origin(word.traits, FOREIGN)
    unit.noisy = word.change is not None
    return unit


def _has_listed_sign(tokens: list[Token], words: WordTypes) -> bool:
    return any(kind == PUNCTUATION and text in words.listed.signs for kind, text in tokens)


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
                if not glued and words.listed.holds(word_key(text)):
                    token, size = Token(WORD, text), end + 1 - start
        joined.append(token)
        start += size
    return joined
