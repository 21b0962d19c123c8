"""Short words that their neighbours show to be symbols or names, and not slang."""

from stream_norm.decoding.shapes import LOWER, TITLE, UPPER
from stream_norm.decoding.units import Unit
from stream_norm.decoding.words import WordTypes
from stream_norm.text.tokens import NUMBER


def is_symbol(units: list[Unit], number: int, words: WordTypes) -> bool:
    unit = units[number]
    if len(unit.text.removesuffix(".")) == 1:
        return not unit.text.isdigit() and _is_letter_symbol(units, number, words)
    if unit.shape == UPPER:  # shares of PPL rose
        near = units[max(number - 2, 0) : number] + units[number + 1 : number + 3]
        shapes = [one.shape for one in near if one.word is not None and len(one.text) > 1]
        return bool(shapes) and UPPER not in shapes
    return unit.shape == TITLE and _starts_name(units, number, words)


def _is_letter_symbol(units: list[Unit], number: int, words: WordTypes) -> bool:
    unit = units[number]
    if number > 0 and units[number - 1].kind == NUMBER:
        return True  # 30 s
    following = _after_dot(units, number)
    if following == 0:
        change = None if unit.word is None else unit.word.change
        if unit.starts_phrase and _text_at(units, number - 1).isdigit():
            return True  # 2 m environ
        negates = change is not None and change.text in words.guards.negations
        return negates and _text_at(units, number + 1).isdigit()  # o n 1 do mundo
    if _text_at(units, following).isdigit() or _after_dot(units, following):
        return True  # p. 12, u. a.
    return any(_after_dot(units, number - back) == number for back in (1, 2))  # s. u.


def _after_dot(units: list[Unit], number: int) -> int:
    """The number of the unit after a letter with a full stop, or 0 if this is no such letter."""
    text = _text_at(units, number)
    if text[:1].isalpha() and text[1:] == ".":
        return number + 1
    return (
        number + 2
        if len(text) == 1 and text.isalpha() and _text_at(units, number + 1) == "."
        else 0
    )


def _starts_name(units: list[Unit], number: int, words: WordTypes) -> bool:
    """`Lil Wayne`, but not `Im Sorry`, nor `Hab Hunger` where nouns have capitals."""
    word = units[number].word
    if word is None or word.change is None or words.capitalises_nouns or number + 1 == len(units):
        return False
    following = units[number + 1]
    same_letters = words.spelling.fold(word.change.text) == words.spelling.fold(word.key)
    return following.shape not in (LOWER, UPPER) and len(following.text) > 1 and not same_letters


def _text_at(units: list[Unit], number: int) -> str:
    return units[number].text if 0 <= number < len(units) else ""
