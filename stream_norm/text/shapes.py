"""The letter case of a word, and how a replacement follows it."""

from typing import Final

LOWER: Final = 0  # also words without case
TITLE: Final = 1  # also a single capital
UPPER: Final = 2
MIXED: Final = 3


def shape_of(word: str) -> int:
    if word.islower() or word == word.lower():
        return LOWER
    rest = word[1:]
    if rest.islower() or rest == rest.lower():
        return TITLE
    return UPPER if word.isupper() else MIXED


def in_shape(text: str, shape: int) -> str:
    if shape == TITLE:
        return text[:1].title() + text[1:]
    return text.upper() if shape == UPPER else text


def follow(original: str, shape: int, replacement: str) -> str:
    """Write `replacement` the way that the writer wrote `original`."""
    if "’" in original:
        replacement = replacement.replace("'", "’")
    if shape == MIXED:
        shape = TITLE if original[0].isupper() else LOWER
    return in_shape(replacement, shape)
