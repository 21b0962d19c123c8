"""The lossless tokenizer: a text is cut into chunks at blanks, and each chunk into tokens."""

import re
from collections.abc import Callable
from itertools import pairwise
from typing import Final

import regex

from stream_norm.text.addresses import find_addresses
from stream_norm.text.emoticons import BRACKETED_FACE, EMOJI
from stream_norm.text.entities import Entity, decode_entities, find_entities
from stream_norm.text.links import ANNOUNCED_LINK
from stream_norm.text.prose import CLOSING_RUN, PROSE
from stream_norm.text.tokens import (
    EMOTICON,
    ENTITY,
    MASKED_KINDS,
    PUNCTUATION,
    SPACE,
    URL,
    VERBATIM,
    WORD,
    Span,
    Token,
)

_BRACKETED_FACE: Final = re.compile(BRACKETED_FACE, re.VERBOSE)

_LETTERS: Final = "A-Za-zÀ-ÖØ-öø-ÿء-ي"
# The shapes of most chunks. This only saves time: `scan_chunk` gives the same tokens.
_PLAIN_CHUNK: Final = re.compile(
    rf"""
    (?: ["“«] | \((?!\w*T) )?                           # (TOT) is a face
    (?: (?P<user>@_?[A-Za-z][A-Za-z0-9_]*+(?<!http)(?<!https))
      | (?P<url>https?://t\.co/[A-Za-z0-9]++(?!:))
      | (?P<tag>\#[{_LETTERS}][{_LETTERS}0-9_]*+)
      | (?P<word>(?![xX]|h[tps]*…)                    # xD and htt… are not words
            [{_LETTERS}][{_LETTERS}0-9]*+(?:['’\-][{_LETTERS}]++)*+
        )
      | (?P<number>[0-9]++)
    )
    (?:{CLOSING_RUN}|:)?
    """,
    re.VERBOSE,
)
# Faster than calling Token, whose constructor is written in Python.
_new: Final = tuple.__new__


def tokenize(text: str) -> list[Token]:
    """Cut `text` into tokens whose texts add up to it."""
    tokens: list[Token] = []
    for chunk in split_chunks(text):
        tokens += tokenize_chunk(chunk)
        tokens.append(Token(SPACE, " "))
    tokens.pop()
    return tokens


def split_chunks(text: str) -> list[str]:
    """Split `text` at each blank that is not inside an emoticon."""
    if "(" not in text and "（" not in text:
        return text.split(" ")
    faces = [face.span() for face in _BRACKETED_FACE.finditer(text) if " " in face[0]]
    if not faces:
        return text.split(" ")
    inside = {offset for start, end in faces for offset in range(start, end)}
    cuts = [offset for offset, sign in enumerate(text) if sign == " " and offset not in inside]
    return [text[start + 1 : end] for start, end in pairwise([-1, *cuts, len(text)])]


def is_one_word(chunk: str) -> bool:
    """True for most chunks that are a single word. `xD` is not one."""
    return chunk.isalpha() and not chunk.startswith("x") and not chunk.startswith("X")


def tokenize_chunk(chunk: str) -> list[Token]:
    """Cut one chunk into tokens whose texts add up to it."""
    if is_one_word(chunk):
        return [_new(Token, (WORD, chunk))]
    plain = _PLAIN_CHUNK.fullmatch(chunk)
    if plain is None:
        return scan_chunk(chunk)
    kind = plain.lastgroup or ""
    start, end = plain.span(kind)
    tokens = [_new(Token, (kind, chunk[start:end]))]
    if start:
        tokens.insert(0, _new(Token, (PUNCTUATION, chunk[:start])))
    if end < len(chunk):
        tokens.append(_new(Token, (PUNCTUATION, chunk[end:])))
    return tokens


def scan_chunk(chunk: str) -> list[Token]:
    """Do the work of `tokenize_chunk` with no shortcut."""
    if "&" in chunk and (entities := find_entities(chunk)):
        return _restore_entities(chunk, entities, _scan_links(decode_entities(chunk)))
    return _scan_links(chunk)


def _scan_links(text: str) -> list[Token]:
    if "/" not in text and "ww." not in text and "WW." not in text:
        return _scan_addresses(text)
    return _fill_gaps(text, _find(ANNOUNCED_LINK, URL, text), _scan_addresses)


def _scan_addresses(text: str) -> list[Token]:
    if "@" in text or "." in text.strip(".") or "u/" in text or "＠" in text:
        return _fill_gaps(text, find_addresses(text), _scan_emoji)
    return _scan_emoji(text)


def _scan_emoji(text: str) -> list[Token]:
    if text.isascii():
        return _scan_prose(text)
    return _fill_gaps(text, _find(EMOJI, EMOTICON, text), _scan_prose)


def _scan_prose(text: str) -> list[Token]:
    return [_new(Token, (match.lastgroup, match[0])) for match in PROSE.finditer(text)]


def _find(pattern: "regex.Pattern[str]", kind: str, text: str) -> list[Span]:
    return [_new(Span, (*match.span(), kind)) for match in pattern.finditer(text)]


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
        if kind not in MASKED_KINDS and first < upcoming:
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
