"""Facts about a token and its post that make a change more or less likely."""

from typing import Final, final

from stream_norm.decoding.shapes import LOWER, TITLE, UPPER
from stream_norm.decoding.units import Unit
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


def starts_sentence(units: list[Unit], position: int) -> bool:
    if position == 0:
        return True
    before = units[position - 1]
    return before.word is None and (before.aside or before.symbols in _SENTENCE_ENDS)


@final
class PostFacts:
    def __init__(self, units: list[Unit]) -> None:
        self._units = units
        self.words = 0
        self.capitalised = 0
        self._noisy = 0
        self._unknown = 0
        self._marked = 0
        asides = 0
        for unit in units:
            word = unit.word
            if word is None:
                asides += unit.aside
                continue
            self.words += 1
            self._marked += word.marked
            if unit.shape != LOWER:
                self.capitalised += 1
            if word.change is not None:
                self._noisy += unit.editable
            elif not word.standard and unit.shape == LOWER:
                self._unknown += 1
        # Capitals say nothing about names where most words have them.
        self.loud = self.words > 2 and self.capitalised * 10 > self.words * 7
        self._edited = (
            asides == 0
            and units[-1].symbols in _FULL_STOPS
            and not units[0].text.islower()
            and self.capitalised > 0
        )

    def about(self, position: int) -> list[int]:
        """The numbers of the FACTS that hold; for a standard word, each plus len(FACTS)."""
        units = self._units
        unit = units[position]
        word = unit.word
        assert word is not None
        neighbours = units[max(position - 1, 0) : position] + units[position + 1 : position + 2]
        facts: list[int] = []
        if unit.shape != LOWER:
            if self.loud:
                facts.append(4)
            elif unit.shape == UPPER:
                facts.append(3)
            else:
                facts.append(2 if starts_sentence(units, position) else 1)
                if len(unit.text) == 1:
                    facts.append(6)
                if any(one.shape == TITLE and len(one.text) > 1 for one in neighbours):
                    facts.append(5)
        if word.variant:
            return facts
        facts.append(0)
        # A digit that may be a word, as in `2 c`, is a number only beside another digit.
        is_digit = unit.text.isdigit()
        if any(one.kind == NUMBER or (is_digit and one.text.isdigit()) for one in neighbours):
            facts.append(7)
        other_noisy = self._noisy - (word.change is not None)
        if other_noisy > 0:
            facts.append(8 if other_noisy == 1 else 9)
        elif self._edited:
            facts.append(12)
        if self._unknown > 1 and self._unknown * 3 > self.words:
            facts.append(10)
        if self._marked > word.marked:
            facts.append(11)
        if is_digit:
            facts.append(13)
        if other_noisy and any(one.is_noisy() for one in neighbours):
            facts.append(14 if len(unit.text) > 1 else 15)
        return [fact + len(FACTS) for fact in facts] if word.standard else facts
