"""Restoring letter case, from a table that is indexed by a few facts about each word."""

from typing import Final

import numpy as np
from librt.vecs import vec
from mypy_extensions import i64

from stream_norm.decoding.facts import foreign_company, starts_sentence_after
from stream_norm.pack.names import check_names
from stream_norm.pack.pack import Pack
from stream_norm.pack.spelling import lower_case
from stream_norm.pack.vocabulary import (
    CASE_HABIT,
    FOREIGN,
    NEXT_HABIT,
    SLANG,
    Vocabulary,
    has_origin,
    trait,
)
from stream_norm.reading.post import Post
from stream_norm.text.categories import CASE
from stream_norm.text.characters import lowered
from stream_norm.text.edits import Edit, new_edit
from stream_norm.text.shapes import LOWER, UPPER, in_shape
from stream_norm.text.tokens import USER, WORD

# The habits of words that are nearly always capitalised, and of acronyms.
NOUN_HABIT: Final = 10
ACRONYM_HABIT: Final = 11
# That of a foreign word or slang, whatever its share of capitals.
_LOAN_HABIT: Final = 12
# The axes of the table, with their lengths.
CASE_FACTS: Final = {
    "shape": 4,
    "place": 7,
    "habit": 13,
    "habit before": 5,
    "word after": 3,
    "style": 5,
    "capitals lacking": 3,
}
DIMENSIONS: Final = list(CASE_FACTS.values())
_PLACES: Final = {".": 2, "!": 2, "?": 2, "…": 3, ":": 4, '"': 4}
_LAST_SENTENCE_START: Final = 2
_INSIDE: Final = 6


def case_table(pack: Pack) -> bytes:
    """The pack's table over CASE_FACTS. A fact that the pack lacks changes nothing."""
    if not pack.case_facts:
        return b""
    known = [name for name, size in CASE_FACTS.items() if pack.case_facts.get(name, 0) <= size]
    check_names(pack.version, "fact", pack.case_facts, known)
    names = [*pack.case_facts, *[name for name in CASE_FACTS if name not in pack.case_facts]]
    table = pack.casing.reshape([*[pack.case_facts.get(name, 1) for name in names], 2])
    table = table.transpose([*[names.index(name) for name in CASE_FACTS], len(names)])
    # A value that the pack lacks restores nothing.
    gaps = [(0, size - pack.case_facts.get(name, size)) for name, size in CASE_FACTS.items()]
    table = np.pad(table, [*gaps, (0, 0)])
    return bytes(np.broadcast_to(table, [*DIMENSIONS, 2]).tobytes())


def case_cells(post: Post, edits: list[Edit | None], vocabulary: Vocabulary) -> vec[i64]:
    """The cell of each unit once its edit is made, or -1 if its case must stay."""
    units = post.units
    count: i64 = len(units)
    places = _places(post)
    traits, lacking = vec[i64]([0] * count), vec[i64]([0] * count)
    all_lacking: i64 = 0
    for number in range(count):
        unit, edit = units[number], edits[number]
        row = unit.traits
        if unit.is_word and edit is not None:
            row = vocabulary.traits(lowered(edit.to).split()[0])
        needed = places[number] <= _LAST_SENTENCE_START or trait(row, CASE_HABIT) == NOUN_HABIT
        traits[number] = row
        lacking[number] = i64(unit.is_word and unit.shape == LOWER and needed)
        all_lacking += lacking[number]
    style = _style(post, places)
    cells = vec[i64]([-1] * count)
    for number in range(count):
        unit, habit = units[number], trait(traits[number], CASE_HABIT)
        if habit < NOUN_HABIT and has_origin(traits[number], FOREIGN | SLANG):
            habit = _LOAN_HABIT
        if not unit.editable or (unit.shape == LOWER and _has_own_case(post, number, habit)):
            continue
        if places[number] == _INSIDE and foreign_company(post, number) + i64(unit.foreign) > 1:
            continue
        following: i64 = 0
        if number + 1 < count and units[number + 1].is_word:
            noun = (
                units[number + 1].shape != LOWER
                or trait(traits[number + 1], CASE_HABIT) == NOUN_HABIT
            )
            following = 2 if noun else 1
        cell = (unit.shape * DIMENSIONS[1] + places[number]) * DIMENSIONS[2] + habit
        cell = cell * DIMENSIONS[3] + (trait(traits[number - 1], NEXT_HABIT) if number else 0)
        cell = (cell * DIMENSIONS[4] + following) * DIMENSIONS[5] + style
        cells[number] = cell * DIMENSIONS[6] + min(all_lacking - lacking[number], 2)
    return cells


def _has_own_case(post: Post, number: i64, habit: i64) -> bool:
    """One capital is not enough for `e-mail` or `usa`, and is wrong for the `a.` of a list."""
    if habit == ACRONYM_HABIT or (post.length_at(number) == 1 and post.text_at(number + 1) == "."):
        return True
    return post.units[number].marked and "-" in post.text_at(number)


def _places(post: Post) -> vec[i64]:
    """0 opens the post; 1 follows only its mentions; 2 to 5 follow a mark; 6 is inside."""
    units = post.units
    places = vec[i64]([_INSIDE] * len(units))
    opening = True
    for number in range(i64(len(units))):
        if opening:
            places[number] = min(number, 1)
            opening = units[number].kind == USER or units[number].symbols == ":"
        elif starts_sentence_after(units[number - 1]) and not _goes_on(post, number):
            places[number] = _PLACES.get(units[number - 1].symbols, 5)
    return places


def _goes_on(post: Post, number: i64) -> bool:
    """Whether the mark before this unit ends no sentence: `"Wer?", fragte`, `z. B. so`."""
    mark, before = post.text_at(number - 1), post.text_at(number - 2)
    return mark.endswith(",") or (mark == "." and len(before) == 1 and before.isalpha())


def _style(post: Post, places: vec[i64]) -> i64:
    """0 has no capitals; 1 only at sentence starts; 2 some inside; 3 several; 4 is shouted."""
    words = capitals = inside = shouted = 0
    for number in range(i64(len(places))):
        unit = post.units[number]
        if unit.is_word:
            words += 1
            if unit.shape != LOWER:
                capitals += 1
                shouted += unit.shape == UPPER
                inside += places[number] == _INSIDE
    if shouted * 2 > words:
        return 4
    return 1 + min(inside, 2) if capitals else 0


def recased(
    post: Post, number: i64, edit: Edit | None, shape: int, confidence: float
) -> Edit | None:
    """The unit's edit, changed so that its result has the given shape."""
    written = post.text_at(number)
    text = written if edit is None else edit.to
    result = in_shape(text if post.units[number].shape == LOWER else lower_case(text), shape)
    if result == written:
        return None
    if edit is None:
        return new_edit((0, 0, WORD, written, result, CASE, confidence, None, CASE))
    return new_edit(
        (0, 0, WORD, written, result, edit.method, edit.confidence, None, edit.category)
    )
