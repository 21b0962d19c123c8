"""Facts about a token and its post that make a change more or less likely."""

from typing import Final, final

from mypy_extensions import i64

from stream_norm.reading.post import Post
from stream_norm.reading.unit import NO_UNIT, Unit
from stream_norm.text.shapes import LOWER, TITLE, UPPER
from stream_norm.text.tokens import NUMBER

FACTS: Final = [
    "always",
    "capital inside a sentence",
    "capital at a sentence's start",
    "in capitals",
    "capital in a loud post",
    "capital beside a capital",
    "capital letter alone",
    "beside a number",
    "one other noisy word",
    "more noisy words",
    "many unknown words",
    "an accent or apostrophe elsewhere",
    "looks edited",
    "is a number",
    "beside a noisy word",
    "a letter beside a noisy word",
]
_SENTENCE_ENDS: Final = frozenset('.!?…:"(-')
_FULL_STOPS: Final = frozenset('.!?"')


def starts_sentence_after(before: Unit) -> bool:
    return not before.is_word and (before.aside or before.symbols in _SENTENCE_ENDS)


@final
class PostFacts:
    def __init__(self, post: Post) -> None:
        self._post = post
        self._words: i64 = 0
        self._capitalised: i64 = 0
        self._noisy: i64 = 0
        self._unknown: i64 = 0
        self._marked: i64 = 0
        self._has_aside = False
        for unit in post.units:
            if not unit.is_word:
                self._has_aside |= unit.aside
                continue
            self._words += 1
            self._marked += i64(unit.marked)
            if unit.shape != LOWER:
                self._capitalised += 1
            if unit.noisy:
                self._noisy += i64(unit.editable)
            elif not unit.standard and unit.shape == LOWER:
                self._unknown += 1

    def about(self, position: i64) -> list[int]:
        """The numbers of the FACTS that hold; for a standard word, each plus len(FACTS)."""
        unit = self._post.units[position]
        assert unit.word is not None
        facts = [] if unit.shape == LOWER else self._about_capital(position)
        if unit.word.variant:
            return facts
        facts.append(0)
        is_digit = unit.word.key.isdigit()
        if self._is_number(position - 1, is_digit) or self._is_number(position + 1, is_digit):
            facts.append(7)
        other_noisy = self._noisy - i64(unit.noisy)
        if other_noisy > 0:
            facts.append(8 if other_noisy == 1 else 9)
        elif self._looks_edited():
            facts.append(12)
        if self._unknown > 1 and self._unknown * 3 > self._words:
            facts.append(10)
        if self._marked > i64(unit.marked):
            facts.append(11)
        if is_digit:
            facts.append(13)
        if other_noisy and (self._unit(position - 1).noisy or self._unit(position + 1).noisy):
            facts.append(14 if self._post.length_at(position) > 1 else 15)
        return [fact + len(FACTS) for fact in facts] if unit.standard else facts

    def _about_capital(self, position: i64) -> list[int]:
        # Capitals say nothing about names where most words have them.
        if self._words > 2 and self._capitalised * 10 > self._words * 7:
            return [4]
        if self._unit(position).shape == UPPER:
            return [3]
        facts = [2 if position == 0 or starts_sentence_after(self._unit(position - 1)) else 1]
        if self._post.length_at(position) == 1:
            facts.append(6)
        if self._is_title(position - 1) or self._is_title(position + 1):
            facts.append(5)
        return facts

    def _unit(self, position: i64) -> Unit:
        units = self._post.units
        return units[position] if 0 <= position < len(units) else NO_UNIT

    def _is_title(self, position: i64) -> bool:
        return self._unit(position).shape == TITLE and self._post.length_at(position) > 1

    def _is_number(self, position: i64, beside_digit: bool) -> bool:
        """A digit that may be a word, as in `2 c`, is a number only beside another digit."""
        if self._unit(position).kind == NUMBER:
            return True
        return beside_digit and self._post.text_at(position).isdigit()

    def _looks_edited(self) -> bool:
        post = self._post
        if self._has_aside or not self._capitalised:
            return False
        return post.units[-1].symbols in _FULL_STOPS and not post.text_at(0).islower()
