"""Holding the lists and the gold to the standard, for a recipe that obeys its lists."""

from lexicon_builder.sources.labels import UNSURE, GoldPost, changes, merged
from lexicon_builder.sources.words import Words
from stream_norm.errors import SettingsError
from stream_norm.pack.spelling import word_key

_NAMED = 5


def is_standard_text(text: str, words: Words) -> bool:
    """Whether each word is a number, is listed as one that may stay, or is in a dictionary."""
    return all(
        word in words.written[word]
        if word in words.written
        else words.status.get(word) or word.isdigit()
        for word in words.spelling.symbols(word_key(text)).split()
    )


def check_results(words: Words) -> None:
    faults = [
        f"{key!r} to {text!r}"
        for key, text, _ in changes(words.written)
        if not is_standard_text(text, words)
    ]
    if faults:
        raise SettingsError(
            f"{len(faults):,} exceptions have a result that is not made of standard words, such as "
            f"{', '.join(faults[:_NAMED])}: mend each, or map the word in it to itself"
        )


def without_conflicts(post: GoldPost, words: Words) -> GoldPost:
    """Public gold is no evidence where it differs from the lists, or leaves a plain non-word."""

    def is_evidence(token: str, gold: str) -> bool:
        key, text = word_key(token), word_key(gold)
        if key in words.written:
            return text in words.written[key] and (text != key or key.isdigit())
        if text == key:
            return key in words.standard or token != key or not key.isalpha()
        return is_standard_text(text, words) and len(text) <= len(key) + 2

    judged: GoldPost = []
    for token, gold in merged(post):
        first, *rest = token.split(" ")
        judged += [
            (first, gold if is_evidence(token, gold) else UNSURE),
            *[(one, "") for one in rest],
        ]
    return judged
