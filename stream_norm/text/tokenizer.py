"""The lossless tokenizer: a text is cut into chunks at blanks, and each chunk into tokens."""

from collections.abc import Callable
from functools import cache
from typing import Final, final

from stream_norm.text.addresses import address_pattern, find_addresses
from stream_norm.text.characters import Characters
from stream_norm.text.chat import find_chat_markup
from stream_norm.text.chunks import plain_head, split_chunks
from stream_norm.text.domains import IsWord
from stream_norm.text.emoticons import EMOJI, FIRST_EMOJI_PART, LONE_EMOJI
from stream_norm.text.entities import Entity, decode_entities, find_entities
from stream_norm.text.links import find_announced_links, may_hold_link
from stream_norm.text.masks import MASK_KINDS
from stream_norm.text.notation import ANY_LANGUAGE, Notation, one_of
from stream_norm.text.prose import CLOSING_MARKS, prose_pattern
from stream_norm.text.tokens import (
    EMOTICON,
    ENTITY,
    PUNCTUATION,
    SPACE,
    VERBATIM,
    WORD,
    Span,
    Token,
)

_OPENING_MARKS: Final = '"“«('
_CLOSING_MARKS: Final = Characters(CLOSING_MARKS)
_LONE_EMOJI: Final = Characters(LONE_EMOJI)
_NO_EMOJI: Final = Characters(map(chr, range(FIRST_EMOJI_PART)))
# Faster than calling Token, whose constructor is written in Python.
_new: Final = tuple.__new__


def tokenize(text: str) -> list[Token]:
    """Cut `text` into tokens whose texts add up to it."""
    tokens: list[Token] = []
    tokenizer = _any_language()
    for chunk in split_chunks(text):
        tokens += tokenizer.tokenize_chunk(chunk)
        tokens.append(Token(SPACE, " "))
    tokens.pop()
    return tokens


@final
class Tokenizer:
    """`is_word` tells the host name `elpais.es` from the two words of `done.it`."""

    def __init__(self, notation: Notation, is_word: IsWord | None = None) -> None:
        self._is_word = is_word
        self._prose = prose_pattern(one_of([*notation.ordinals, *notation.units]))
        self._addresses = address_pattern(one_of(notation.inclusive_endings))

    def tokenize_chunk(self, chunk: str) -> list[Token]:
        """Cut one chunk into tokens whose texts add up to it."""
        # (TOT) is a face.
        start = 1 if len(chunk) > 1 and chunk[0] in _OPENING_MARKS and "T" not in chunk else 0
        kind, cut = plain_head(chunk, start, len(chunk)) if chunk else ("", 0)
        if not kind:
            return self.scan_chunk(chunk)
        tokens = [_new(Token, (kind, chunk[start:cut]))]
        if start:
            tokens.insert(0, _new(Token, (PUNCTUATION, chunk[0])))
        return tokens + self._scan_emoji(chunk[cut:]) if cut < len(chunk) else tokens

    def scan_chunk(self, chunk: str) -> list[Token]:
        """Do the work of `tokenize_chunk` for a chunk of any shape."""
        if "&" in chunk and (entities := find_entities(chunk)):
            return _restore_entities(chunk, entities, self._scan_chat(decode_entities(chunk)))
        return self._scan_chat(chunk)

    def _scan_chat(self, text: str) -> list[Token]:
        if "<" not in text and "^^" not in text:
            return self._scan_links(text)
        return _fill_gaps(text, find_chat_markup(text), self._scan_links)

    def _scan_links(self, text: str) -> list[Token]:
        if not may_hold_link(text):
            return self._scan_addresses(text)
        return _fill_gaps(text, find_announced_links(text), self._scan_addresses)

    def _scan_addresses(self, text: str) -> list[Token]:
        if "@" in text or "." in text.strip(".") or _may_hold_reddit_user(text) or "＠" in text:
            spans = find_addresses(text, self._addresses, self._is_word)
            return _fill_gaps(text, spans, self._scan_emoji)
        return self._scan_emoji(text)

    def _scan_emoji(self, text: str) -> list[Token]:
        if text.isascii() or _NO_EMOJI.make_up(text):
            return self._scan_prose(text)
        if _LONE_EMOJI.make_up(text):
            return [_new(Token, (EMOTICON, picture)) for picture in text]
        spans = [_new(Span, (*match.span(), EMOTICON)) for match in EMOJI.finditer(text)]
        return _fill_gaps(text, spans, self._scan_prose)

    def _scan_prose(self, text: str) -> list[Token]:
        if text and _CLOSING_MARKS.make_up(text):
            return [_new(Token, (PUNCTUATION, text))]
        return [_new(Token, (match.lastgroup, match[0])) for match in self._prose.finditer(text)]


@cache
def _any_language() -> Tokenizer:
    return Tokenizer(ANY_LANGUAGE)


def _may_hold_reddit_user(text: str) -> bool:
    return "/" in text and ("u/" in text or "U/" in text or "/user/" in text)


def _fill_gaps(text: str, spans: list[Span], scan: Callable[[str], list[Token]]) -> list[Token]:
    """Make a token of each span, and leave what lies between them to `scan`."""
    tokens: list[Token] = []
    position = 0
    for start, end, kind in spans:
        if position < start:
            tokens += scan(text[position:start])
        tokens.append(_new(Token, (kind, text[start:end])))
        position = end
    if position < len(text):
        tokens += scan(text[position:])
    return tokens


def _restore_entities(chunk: str, entities: list[Entity], decoded: list[Token]) -> list[Token]:
    """Turn the tokens of the decoded chunk into tokens of the chunk as it was written.

    A masked token keeps its entities. Any other is cut at them, and the pieces of a word
    (`caf&eacute;`) become verbatim, because they are not words.
    """
    tokens: list[Token] = []
    position = 0
    upcoming = 0
    for kind, text in decoded:
        end = position + len(text)
        first = upcoming
        while upcoming < len(entities) and entities[upcoming].start < end:
            end += entities[upcoming].end - entities[upcoming].start - 1
            upcoming += 1
        if kind not in MASK_KINDS and first < upcoming:
            kind = VERBATIM if kind == WORD else kind
            for entity in entities[first:upcoming]:
                if position < entity.start:
                    tokens.append(Token(kind, chunk[position : entity.start]))
                tokens.append(Token(ENTITY, chunk[entity.start : entity.end]))
                position = entity.end
        if position < end:
            tokens.append(Token(kind, chunk[position:end]))
        position = end
    return tokens
