"""Restoring letter case, from a table that is indexed by a few facts about each word."""

from typing import Final

from stream_norm.decoding.facts import starts_sentence
from stream_norm.decoding.shapes import LOWER, UPPER, in_shape
from stream_norm.decoding.units import Unit
from stream_norm.pack.vocabulary import CASE_HABIT, NEXT_HABIT, Vocabulary
from stream_norm.text.edits import Edit
from stream_norm.text.tokens import USER, WORD

CASE_HABITS: Final = 12
NEXT_HABITS: Final = 5
# The written shape, the place, the word's habit, the habit before it, and the post's style.
DIMENSIONS: Final = (4, 7, CASE_HABITS, NEXT_HABITS, 5)
_PLACES: Final = {".": 2, "!": 2, "?": 2, "…": 3, ":": 4, '"': 4}


def case_cells(units: list[Unit], edits: list[Edit | None], vocabulary: Vocabulary) -> list[int]:
    """The cell of each unit once its edit is made, or -1 if its case must stay."""
    style = _style(units)
    cells: list[int] = []
    opening = True
    before = 0
    for number, unit in enumerate(units):
        word, edit = unit.word, edits[number]
        if word is None:
            cells.append(-1)
            opening = opening and (unit.kind == USER or unit.symbols == ":")
            before = 0
            continue
        traits = word.traits if edit is None else vocabulary.traits(edit.to.lower().split()[0])
        if opening:
            place = 0 if number == 0 else 1
        elif starts_sentence(units, number):
            place = _PLACES.get(units[number - 1].symbols, 5)
        else:
            place = 6
        cell = (unit.shape * DIMENSIONS[1] + place) * CASE_HABITS + traits[CASE_HABIT]
        cell = (cell * NEXT_HABITS + before) * DIMENSIONS[4] + style
        cells.append(cell if unit.editable else -1)
        opening = False
        before = traits[NEXT_HABIT]
    return cells


def _style(units: list[Unit]) -> int:
    """0 has no capitals; 1 only at sentence starts; 2 some inside; 3 several; 4 is shouted."""
    words = capitals = inside = shouted = 0
    for number, unit in enumerate(units):
        if unit.word is not None:
            words += 1
            if unit.shape != LOWER:
                capitals += 1
                shouted += unit.shape == UPPER
                inside += not starts_sentence(units, number)
    if shouted * 2 > words:
        return 4
    return 1 + min(inside, 2) if capitals else 0


def recased(unit: Unit, edit: Edit | None, shape: int, confidence: float) -> Edit | None:
    """The unit's edit, changed so that its result has the given shape."""
    text = unit.text if edit is None else edit.to
    result = in_shape(text if unit.shape == LOWER else text.lower(), shape)
    if result == unit.text:
        return None
    if edit is None:
        return Edit(0, len(text), WORD, text, result, "case", confidence)
    return edit._replace(to=result)
