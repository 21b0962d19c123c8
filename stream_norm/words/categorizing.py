"""The category of a change that no list gives one, judged by its letters."""

from stream_norm.pack.spelling import has_digit, squeeze
from stream_norm.text.categories import ACRONYM, CONFUSION, SHORTENING, SPELLING


def category_of(key: str, text: str, is_standard: bool) -> str:
    if is_standard:
        return CONFUSION
    words = text.split()
    if 1 < len(words) <= len(key) <= len(words) + 1 and len(text) > 2 * len(key):
        return ACRONYM
    # One letter is dropped by accident, and more on purpose.
    dropped = len(squeeze("".join(filter(str.isalpha, text)))) - len(squeeze(key))
    return SHORTENING if dropped > 1 or has_digit(key) or len(key) == 1 < len(text) else SPELLING
