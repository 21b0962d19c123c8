"""Short words that their neighbours show to be symbols or names, and not slang."""

from mypy_extensions import i64

from stream_norm.reading.post import Post
from stream_norm.reading.unit_maker import UnitMaker
from stream_norm.text.shapes import LOWER, TITLE, UPPER
from stream_norm.text.tokens import NUMBER
from stream_norm.words.word_types import WordType, WordTypes


def freeze_symbols(post: Post, source: UnitMaker, words: WordTypes) -> None:
    """Take units of measure, acronyms and the like out of the reach of edits."""
    for number in range(len(post.units)):
        unit = post.units[number]
        if unit.brief and unit.word is not None and _is_symbol(post, number, unit.word, words):
            post.units[number] = source.of_word(post.text_at(number), unit.word, False, unit.shape)


def _is_symbol(post: Post, number: i64, word: WordType, words: WordTypes) -> bool:
    text, shape = post.text_at(number), post.units[number].shape
    if len(text.removesuffix(".")) == 1:
        return not text.isdigit() and _is_letter_symbol(post, number, word, words)
    if shape == UPPER:  # shares of PPL rose
        shapes = post.shapes_near(number)
        return bool(shapes) and UPPER not in shapes
    return shape == TITLE and _starts_name(post, number, word, words)


def _is_letter_symbol(post: Post, number: i64, word: WordType, words: WordTypes) -> bool:
    if number > 0 and post.units[number - 1].kind == NUMBER:
        return True  # 30 s
    following = _after_dot(post, number)
    if following == 0:
        if post.units[number].starts_phrase and post.text_at(number - 1).isdigit():
            return True  # 2 m environ
        negates = word.change is not None and word.change.text in words.guards.negations
        return negates and post.text_at(number + 1).isdigit()  # o n 1 do mundo
    if post.text_at(following).isdigit() or _after_dot(post, following):
        return True  # p. 12, u. a.
    return _after_dot(post, number - 1) == number or _after_dot(post, number - 2) == number  # s. u.


def _after_dot(post: Post, number: i64) -> i64:
    """The number of the unit after a letter with a full stop, or 0 if this is no such letter."""
    text = post.text_at(number)
    if len(text) == 2 and text.endswith(".") and text[0].isalpha():
        return number + 1
    is_letter = len(text) == 1 and text.isalpha()
    return number + 2 if is_letter and post.text_at(number + 1) == "." else 0


def _starts_name(post: Post, number: i64, word: WordType, words: WordTypes) -> bool:
    """`Lil Wayne`, but not `Im Sorry`, nor `Hab Hunger` where nouns have capitals."""
    if (
        word.change is None
        or words.spelling.conventions.capitalised_nouns
        or number + 1 == len(post.units)
    ):
        return False
    if post.units[number + 1].shape in (LOWER, UPPER) or post.length_at(number + 1) == 1:
        return False
    return words.spelling.fold(word.change.text) != words.spelling.fold(word.key)
