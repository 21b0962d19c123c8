"""Restoring letter case, from a table that is indexed by a few facts about each word."""

from typing import Final

from stream_norm.decoding.facts import starts_sentence
from stream_norm.decoding.shapes import LOWER, UPPER, in_shape
from stream_norm.decoding.units import Unit
from stream_norm.pack.spelling import lower_case
from stream_norm.pack.vocabulary import CASE_HABIT, NEXT_HABIT, UNSEEN, Vocabulary, trait
from stream_norm.text.edits import Edit
from stream_norm.text.tokens import USER, WORD

# The habits of words that are nearly always capitalised, and of acronyms.
NOUN_HABIT: Final = 10
ACRONYM_HABIT: Final = 11
# The written shape, the place, the word's habit, the habit of the word before it, what follows it,
# the post's style, and how many other capitals the post plainly lacks.
DIMENSIONS: Final = (4, 7, 12, 5, 3, 5, 3)
_PLACES: Final = {".": 2, "!": 2, "?": 2, "…": 3, ":": 4, '"': 4}
_LAST_SENTENCE_START: Final = 2
_INSIDE: Final = 6


def case_cells(units: list[Unit], edits: list[Edit | None], vocabulary: Vocabulary) -> list[int]:
    """The cell of each unit once its edit is made, or -1 if its case must stay."""
    places = _places(units)
    traits: list[int] = []
    lacking: list[int] = []
    for number, unit in enumerate(units):
        word, edit = unit.word, edits[number]
        row = UNSEEN if word is None else word.traits
        if word is not None and edit is not None:
            row = vocabulary.traits(edit.to.lower().split()[0])
        needed = places[number] <= _LAST_SENTENCE_START or trait(row, CASE_HABIT) == NOUN_HABIT
        traits.append(row)
        lacking.append(int(word is not None and unit.shape == LOWER and needed))
    style, all_lacking = _style(units, places), sum(lacking)
    cells: list[int] = []
    for number, unit in enumerate(units):
        if not unit.editable or (unit.shape == LOWER and _has_own_case(units, number, traits)):
            cells.append(-1)
            continue
        following = 0
        if number + 1 < len(units) and units[number + 1].word is not None:
            noun = (
                units[number + 1].shape != LOWER
                or trait(traits[number + 1], CASE_HABIT) == NOUN_HABIT
            )
            following = 2 if noun else 1
        cell = unit.shape * DIMENSIONS[1] + places[number]
        cell = cell * DIMENSIONS[2] + trait(traits[number], CASE_HABIT)
        cell = cell * DIMENSIONS[3] + (trait(traits[number - 1], NEXT_HABIT) if number else 0)
        cell = (cell * DIMENSIONS[4] + following) * DIMENSIONS[5] + style
        cells.append(cell * DIMENSIONS[6] + min(all_lacking - lacking[number], 2))
    return cells


def _has_own_case(units: list[Unit], number: int, traits: list[int]) -> bool:
    """One capital is not enough for `e-mail` or `usa`, and is wrong for the `a.` of a list."""
    text = units[number].text
    if len(text) == 1 and number + 1 < len(units) and units[number + 1].text == ".":
        return True
    return "-" in text or trait(traits[number], CASE_HABIT) == ACRONYM_HABIT


def _places(units: list[Unit]) -> list[int]:
    """0 opens the post; 1 follows only its mentions; 2 to 5 follow a mark; 6 is inside."""
    places: list[int] = []
    opening = True
    for number, unit in enumerate(units):
        if opening:
            places.append(min(number, 1))
        elif starts_sentence(units, number):
            places.append(_PLACES.get(units[number - 1].symbols, 5))
        else:
            places.append(_INSIDE)
        opening = opening and (unit.kind == USER or unit.symbols == ":")
    return places


def _style(units: list[Unit], places: list[int]) -> int:
    """0 has no capitals; 1 only at sentence starts; 2 some inside; 3 several; 4 is shouted."""
    words = capitals = inside = shouted = 0
    for number, unit in enumerate(units):
        if unit.word is not None:
            words += 1
            if unit.shape != LOWER:
                capitals += 1
                shouted += unit.shape == UPPER
                inside += places[number] == _INSIDE
    if shouted * 2 > words:
        return 4
    return 1 + min(inside, 2) if capitals else 0


def recased(unit: Unit, edit: Edit | None, shape: int, confidence: float) -> Edit | None:
    """The unit's edit, changed so that its result has the given shape."""
    text = unit.text if edit is None else edit.to
    result = in_shape(text if unit.shape == LOWER else lower_case(text), shape)
    if result == unit.text:
        return None
    if edit is None:
        return Edit(0, len(text), WORD, text, result, "case", confidence)
    return edit._replace(to=result)
