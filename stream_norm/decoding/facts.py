"""Facts about a token and its post that make a change more or less likely."""

from typing import Final, final

from mypy_extensions import i64

from stream_norm.pack.names import check_names
from stream_norm.pack.pack import Pack
from stream_norm.reading.post import Post
from stream_norm.reading.unit import NO_UNIT, Unit
from stream_norm.text.shapes import LOWER, TITLE, UPPER
from stream_norm.text.tokens import NUMBER

# The names under which packs hold the weights of facts.
FACTS: Final[list[str]] = []


def _fact(name: str) -> int:
    FACTS.append(name)
    return len(FACTS) - 1


_ALWAYS: Final = _fact("always")
_CAPITAL_INSIDE: Final = _fact("capital inside a sentence")
_CAPITAL_AT_START: Final = _fact("capital at a sentence's start")
_IN_CAPITALS: Final = _fact("in capitals")
_CAPITAL_IN_LOUD_POST: Final = _fact("capital in a loud post")
_BESIDE_CAPITAL: Final = _fact("capital beside a capital")
_CAPITAL_LETTER: Final = _fact("capital letter alone")
_BESIDE_NUMBER: Final = _fact("beside a number")
_ONE_NOISY: Final = _fact("one other noisy word")
_MORE_NOISY: Final = _fact("more noisy words")
_MANY_UNKNOWN: Final = _fact("many unknown words")
_MARKS_ELSEWHERE: Final = _fact("an accent or apostrophe elsewhere")
_LOOKS_EDITED: Final = _fact("looks edited")
_IS_NUMBER: Final = _fact("is a number")
_BESIDE_NOISY: Final = _fact("beside a noisy word")
_LETTER_BESIDE_NOISY: Final = _fact("a letter beside a noisy word")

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
        facts.append(_ALWAYS)
        is_digit = unit.word.key.isdigit()
        if self._is_number(position - 1, is_digit) or self._is_number(position + 1, is_digit):
            facts.append(_BESIDE_NUMBER)
        other_noisy = self._noisy - i64(unit.noisy)
        if other_noisy > 0:
            facts.append(_ONE_NOISY if other_noisy == 1 else _MORE_NOISY)
        elif self._looks_edited():
            facts.append(_LOOKS_EDITED)
        if self._unknown > 1 and self._unknown * 3 > self._words:
            facts.append(_MANY_UNKNOWN)
        if self._marked > i64(unit.marked):
            facts.append(_MARKS_ELSEWHERE)
        if is_digit:
            facts.append(_IS_NUMBER)
        if other_noisy and (self._unit(position - 1).noisy or self._unit(position + 1).noisy):
            facts.append(
                _BESIDE_NOISY if self._post.length_at(position) > 1 else _LETTER_BESIDE_NOISY
            )
        return [fact + len(FACTS) for fact in facts] if unit.standard else facts

    def _about_capital(self, position: i64) -> list[int]:
        # Capitals say nothing about names where most words have them.
        if self._words > 2 and self._capitalised * 10 > self._words * 7:
            return [_CAPITAL_IN_LOUD_POST]
        if self._unit(position).shape == UPPER:
            return [_IN_CAPITALS]
        is_first = position == 0 or starts_sentence_after(self._unit(position - 1))
        facts = [_CAPITAL_AT_START if is_first else _CAPITAL_INSIDE]
        if self._post.length_at(position) == 1:
            facts.append(_CAPITAL_LETTER)
        if self._is_title(position - 1) or self._is_title(position + 1):
            facts.append(_BESIDE_CAPITAL)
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


def fact_weights(pack: Pack) -> list[float]:
    """The pack's weights, in the places that `PostFacts.about` gives."""
    named = pack.context.facts
    check_names(pack.version, "fact", named, FACTS)
    return [named[name][column] if name in named else 0.0 for column in (0, 1) for name in FACTS]
