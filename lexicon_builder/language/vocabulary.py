"""The pack's table of words and their traits."""

from bisect import bisect

import marisa_trie
import numpy as np

from lexicon_builder.language.trigrams import Trigrams
from lexicon_builder.recipe import Recipe
from lexicon_builder.sources.census import UNUSED
from lexicon_builder.sources.labels import Labels
from lexicon_builder.sources.words import Words
from stream_norm.editing.casing import ACRONYM_HABIT, NOUN_HABIT
from stream_norm.pack import vocabulary as columns
from stream_norm.pack.vocabulary import RARITY_STEP, STANDARD, TRAITS, VARIANT, Vocabulary

# The upper bounds of the classes of capital share. Habits 1 to 3 are for words never seen
# inside a sentence, by their dictionary status; the last is for acronyms.
_CASE_BOUNDS = (0.03, 0.12, 0.3, 0.5, 0.7, 0.9)
_FIRST_SEEN_HABIT = NOUN_HABIT - len(_CASE_BOUNDS)
_NEXT_BOUNDS = (0.15, 0.35, 0.6)
# Edited text is better evidence of correct case than posts are.
_CLEAN_WEIGHT = 5
# The chance of a capital that a word is assumed to have, by its dictionary status.
_ASSUMED_SHARES = (0.5, 0.95, 0.05)
_ASSUMED_USES = 2


def make_vocabulary(words: Words, trigrams: Trigrams, labels: Labels, recipe: Recipe) -> Vocabulary:
    trie = marisa_trie.Trie([*words.status, *trigrams.log_shares])
    table = np.zeros((len(trie), TRAITS), dtype=np.uint8)
    table[[trie[word] for word in words.standard], columns.STANDING] = STANDARD
    variants = [key for key, readings in labels.items() if key not in readings and key in trie]
    table[[trie[word] for word in variants], columns.STANDING] = VARIANT
    for word, log_share in trigrams.log_shares.items():
        table[trie[word], columns.RARITY] = min(max(round(-log_share / RARITY_STEP), 1), 255)
    if recipe.restore_case:
        numbers = [trie[word] for word in words.status]
        habits = [_habits(word, words) for word in words.status]
        table[numbers, columns.CASE_HABIT : columns.NEXT_HABIT + 1] = habits
    return Vocabulary(trie, table)


def _habits(word: str, words: Words) -> tuple[int, int]:
    status = words.status[word]
    raw, clean = words.raw.get(word, UNUSED), words.clean.get(word, UNUSED)
    if raw is UNUSED and clean is UNUSED:
        return 1 + status, 0
    _, _, inside, capitalised, upper, followed, by_capital = (
        one + _CLEAN_WEIGHT * other for one, other in zip(raw, clean, strict=True)
    )
    next_habit = 1 + bisect(_NEXT_BOUNDS, by_capital / followed) if followed >= 5 else 0
    if not inside:
        return 1 + status, next_habit
    if upper * 2 > inside:
        return ACRONYM_HABIT, next_habit
    share = (capitalised + _ASSUMED_USES * _ASSUMED_SHARES[status]) / (inside + _ASSUMED_USES)
    return _FIRST_SEEN_HABIT + bisect(_CASE_BOUNDS, share), next_habit
