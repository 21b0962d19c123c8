"""Tokens: typed spans that cover a text without gap or overlap."""

from typing import Final, NamedTuple

WORD: Final = "word"  # later, l8r, don't, l'école, e-mail, w€g
NUMBER: Final = "number"  # 2, 004, 8:30, 24/7, $5.99, 3rd
TAG: Final = "tag"  # #fun, $BRK.B
PUNCTUATION: Final = "punctuation"  # ... ! " &
SPACE: Final = "space"  # blanks, line breaks and invisible marks
VERBATIM: Final = "verbatim"  # U.S., f**k, snake_case: written like this on purpose
ENTITY: Final = "entity"  # &amp;
USER: Final = "user"
URL: Final = "url"
EMAIL: Final = "email"
EMOTICON: Final = "emoticon"  # one emoticon or one whole emoji sequence


class Token(NamedTuple):
    """A piece of text. Its offset is the total length of the tokens before it."""

    kind: str
    text: str


class Span(NamedTuple):
    """A stretch of a post, in code points: a link or the like to mask, or `verbatim` code."""

    start: int
    end: int
    kind: str
