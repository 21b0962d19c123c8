"""Whether the marks that touch a word leave it a whole word."""

from typing import Final

from mypy_extensions import i64

from stream_norm.pack.spelling import Spelling
from stream_norm.text.characters import Characters
from stream_norm.text.tokens import EMOTICON, PUNCTUATION, SPACE, WORD, Token

# A word that touches one of these may be only part of one: 'em, goin', beauti…, pre-, c++.
# U+0092 is what a wrong decoding makes of the apostrophe of Windows-1252.
_PARTIAL_BEFORE: Final = Characters("'’‘´`-_\\#@$%=+^\x92")
_PARTIAL_AFTER: Final = Characters("'’´`…-_\\@$%=+^\x92")
# A lone letter or digit is a word only between such marks: not in `a)`, `m/s` or `[2]`.
_OPENERS: Final = Characters('("“„«,.!?…')
_CLOSERS: Final = Characters(',.!?;"”»…،؟')
_INCLUSIVE_MARKS: Final = frozenset("·•⋅∙‧.:/()")
LONGEST_CLIPPED: Final = 2
# A suffix this long is known at the start of a compound too: `Ärzt:innenkammer`.
_JOINING: Final = 5


def stands_alone(tokens: list[Token], number: int, spelling: Spelling) -> bool:
    length = len(tokens[number].text)
    if _starts_inclusive(tokens, number, spelling) or _starts_inclusive(
        tokens, number - 2, spelling
    ):
        return False
    if number > 0:
        kind, text = tokens[number - 1]
        if length <= LONGEST_CLIPPED and text == ".":
            return False
        if not starts_word(kind, ord(text[-1]), length):
            return False
    if number + 1 < len(tokens):
        kind, text = tokens[number + 1]
        return ends_word(kind, ord(text[0]), length)
    return True


def _starts_inclusive(tokens: list[Token], number: int, spelling: Spelling) -> bool:
    """Whether a word is followed by a mark and a suffix: `un·e`, `eine:n`, `cher(e)`."""
    if not 0 <= number < len(tokens) - 2 or tokens[number].kind != WORD:
        return False
    suffix = tokens[number + 2].text.partition("-")[0]
    if tokens[number + 1].text not in _INCLUSIVE_MARKS:
        return False
    known = spelling.inclusive_suffixes
    return suffix in known or any(len(one) >= _JOINING and suffix.startswith(one) for one in known)


def starts_word(kind: str, mark: i64, length: i64) -> bool:
    """Whether a word of this length may start after a token of this kind and last character."""
    return _is_boundary(kind, mark, length, _OPENERS, _PARTIAL_BEFORE)


def ends_word(kind: str, mark: i64, length: i64) -> bool:
    """Whether a token of this kind and first character ends a word of this length."""
    return _is_boundary(kind, mark, length, _CLOSERS, _PARTIAL_AFTER)


def _is_boundary(kind: str, mark: i64, length: i64, usual: Characters, partial: Characters) -> bool:
    if kind == PUNCTUATION:
        return not partial.has(mark) and (length > LONGEST_CLIPPED or usual.has(mark))
    return kind == EMOTICON or (kind == SPACE and not partial.has(mark))
