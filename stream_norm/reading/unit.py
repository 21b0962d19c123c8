"""A unit: what a token or a phrase is, wherever in a post it stands."""

from typing import Final, final

from mypy_extensions import i64

from stream_norm.pack.vocabulary import UNSEEN
from stream_norm.text.edits import Edit
from stream_norm.text.shapes import LOWER
from stream_norm.text.tokens import SPACE
from stream_norm.words.readings import WordType


@final
class Unit:
    """It holds no text, so that tokens which are alike in all else can share one."""

    def __init__(self, kind: str, symbols: str) -> None:
        self.kind = kind
        self.is_word = False
        self.editable = False
        self.ambiguous = False
        self.starts_phrase = False
        # Whether it is to be decoded if a contrast doubts it.
        self.confusable = False
        self.foreign = False
        # Whether it stands outside the sentence, as a link does.
        self.aside = False
        # Whether it is an override that has no word type.
        self.is_overridden = False
        self.standard = False
        self.marked = False
        # Whether its likeliest reading is a change.
        self.noisy = False
        self.shape: i64 = LOWER
        # Without its rarity, which would keep most words from sharing a unit.
        self.traits: i64 = UNSEEN
        # The edit that holds in any context. The post gives it its offsets.
        self.edit: Edit | None = None
        # How the language model sees it under its best reading; empty if as its own key.
        self.symbols = symbols
        # What contrasts see of its first and its last symbol; 0 if as its own key.
        self.first_look: i64 = 0
        self.last_look: i64 = 0
        # None in a shared unit.
        self.word: WordType | None = None


# What lies beyond a post's ends, and what a chunk that is all space holds, with a size of 0.
NO_UNIT: Final = Unit(SPACE, "")


@final
class Link:
    """A unit's place in its chunk. A chain is quicker to walk than a list for each chunk."""

    def __init__(self, unit: Unit, start: i64, size: i64) -> None:
        self.unit = unit
        self.start = start
        self.size = size
        self.following: Link | None = None

    def then(self, unit: Unit, start: i64, size: i64) -> "Link":
        self.following = link = Link(unit, start, size)
        return link
