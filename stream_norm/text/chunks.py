"""Chunks: the stretches of a text between blanks, and the simple shapes that most of them have."""

import re
from string import ascii_letters, digits
from typing import Final

from librt.strings import isalpha
from mypy_extensions import i64

from stream_norm.text.characters import Characters
from stream_norm.text.emoticons import BRACKETED_FACE, LONE_EMOJI, SKIN_TONES
from stream_norm.text.prose import CLOSING_MARKS
from stream_norm.text.tokens import NUMBER, TAG, URL, USER, WORD

_BRACKETED_FACE: Final = re.compile(BRACKETED_FACE, re.VERBOSE)
_CUT_LINK: Final = re.compile("h[tps]*…")
_SHORTENER: Final = ("http://t.co/", "https://t.co/")
_TAIL_START: Final = Characters(CLOSING_MARKS + LONE_EMOJI)
_TAIL: Final = Characters(CLOSING_MARKS + LONE_EMOJI + SKIN_TONES + "\ufe0f\u200d")
_DIGITS: Final = Characters(digits)
_ASCII_LETTERS: Final = Characters(ascii_letters)
_CODE: Final = Characters(ascii_letters + digits)
_HANDLE: Final = Characters(ascii_letters + digits + "_")
# With Arabic's letters and vowel marks. Other letters are tested one by one.
_BODY: Final = Characters([*ascii_letters, *digits, *map(chr, range(0x641, 0x653))])
_JOINERS: Final = Characters("'’-")
_UNDERSCORE: Final = Characters("_")


def end_of_chunk(text: str, start: i64, end: i64) -> i64:
    """Where the first blank in `text[start:end]` that is not inside an emoticon is, or `end`."""
    while start < end:
        code = ord(text[start])
        if code == ord(" "):
            break
        start += 1
        if code == ord("(") or code == ord("（"):
            face = _BRACKETED_FACE.match(text, start - 1, end)
            if face is not None:
                start = face.end()
    return start


def split_chunks(text: str) -> list[str]:
    chunks: list[str] = []
    start: i64 = 0
    while start <= len(text):
        end = end_of_chunk(text, start, len(text))
        chunks.append(text[start:end])
        start = end + 1
    return chunks


def plain_head(text: str, start: i64, end: i64) -> tuple[str, i64]:
    """The kind and the end of a chunk's first token, if it is plain; otherwise the kind is empty.

    Only closing marks and emoji may follow it, so the rest can be read as a chunk of its own.
    This only saves time: the tokenizer's patterns give the same tokens.
    """
    kind, cut = _head(text, start, end)
    if cut == end:
        return kind, cut
    if ord(text[cut]) == ord(":"):
        is_tail = cut + 1 == end and kind != URL and not text[start:cut].endswith(("http", "https"))
    else:
        is_tail = _TAIL_START.has(ord(text[cut])) and _TAIL.end_of_run(text, cut, end) == end
        if ord(text[cut]) == ord("…") and _CUT_LINK.match(text, start, end):
            is_tail = False
    return (kind if is_tail else ""), cut


def without_tail(chunk: str) -> str:
    """All that `plain_head` could take for the head of a chunk that has a tail."""
    end = len(chunk.removesuffix(":"))
    while end > 0 and _TAIL.has(ord(chunk[end - 1])):
        end -= 1
    return chunk[:end]


def _head(text: str, start: i64, end: i64) -> tuple[str, i64]:
    first = ord(text[start])
    if first == ord("@"):
        name = _UNDERSCORE.end_of_run(text, start + 1, end)
        if name < end and _ASCII_LETTERS.has(ord(text[name])):
            return USER, _HANDLE.end_of_run(text, name, end)
    elif first == ord("#"):
        if start + 1 < end and isalpha(ord(text[start + 1])):
            return TAG, _end_of_word(text, start + 1, end, _UNDERSCORE)
    elif _DIGITS.has(first):
        return NUMBER, _DIGITS.end_of_run(text, start, end)
    elif isalpha(first) and first != ord("x") and first != ord("X"):  # xD is no word
        cut = _end_of_word(text, start, end, _JOINERS)
        code = cut + len("://t.co/")
        if code < end and ord(text[cut]) == ord(":") and text[start:code] in _SHORTENER:
            return URL, _CODE.end_of_run(text, code, end)
        return WORD, cut
    return "", end


def _end_of_word(text: str, at: i64, end: i64, joiners: Characters) -> i64:
    while at < end:
        code = ord(text[at])
        joins = joiners.has(code) and at + 1 < end and isalpha(ord(text[at + 1]))
        if not (joins or _BODY.has(code) or isalpha(code)):
            break
        at += 1
    return at
