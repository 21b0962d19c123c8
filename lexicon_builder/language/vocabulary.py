"""The pack's table of words and their traits."""

from bisect import bisect
from math import inf

import marisa_trie
import numpy as np

from lexicon_builder.language.trigrams import Trigrams
from lexicon_builder.recipe import Recipe
from lexicon_builder.sources.census import UNUSED
from lexicon_builder.sources.dictionaries import ONLY_CAPITALISED
from lexicon_builder.sources.labels import A_FOREIGN_WORD, A_NAME, Labels
from lexicon_builder.sources.words import Words
from stream_norm.editing.casing import ACRONYM_HABIT, NOUN_HABIT
from stream_norm.pack import vocabulary as columns
from stream_norm.pack.vocabulary import (
    ALSO_FOREIGN,
    FOREIGN,
    NAME,
    NOISE,
    OFTEN_CAPITALISED,
    RARITY_STEP,
    SLANG,
    STANDARD,
    TRAITS,
    VARIANT,
    Vocabulary,
)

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
_NAME_SHARE = 0.6
# On the Zipf scale: how much commoner a foreign word is abroad, and how common a shared one is.
_LEAD, _STANDARD_LEAD, _COMMON_ABROAD = 1.0, 1.5, 4.5


def make_vocabulary(
    words: Words,
    trigrams: Trigrams,
    labels: Labels,
    kinds: dict[tuple[str, str], str],
    classes: dict[str, int],
    recipe: Recipe,
) -> Vocabulary:
    trie = marisa_trie.Trie([*words.status, *trigrams.log_shares])
    table = np.zeros((len(trie), TRAITS), dtype=np.uint8)
    table[[trie[word] for word in words.standard], columns.STANDING] = STANDARD
    variants = [key for key, shares in labels.items() if key not in shares and key in trie]
    table[[trie[word] for word in variants], columns.STANDING] = VARIANT
    for word, log_share in trigrams.log_shares.items():
        table[trie[word], columns.RARITY] = min(max(round(-log_share / RARITY_STEP), 1), 255)
    for word, word_class in classes.items():
        if word in trie:
            table[trie[word], columns.WORD_CLASS] = word_class
    for word in words.status:
        habit, next_habit = _habits(word, words)
        # Without a table of case, all that counts is whether a capital is usual.
        if not recipe.restore_case:
            habit, next_habit = NOUN_HABIT * (habit >= OFTEN_CAPITALISED), 0
        origin = _origin(word, words, kinds.get((word, word), ""))
        table[trie[word], columns.CASE_HABIT : columns.ORIGIN + 1] = habit, next_habit, origin
    return Vocabulary(trie, table)


def _origin(word: str, words: Words, kind: str) -> int:
    stays, is_standard = word in words.staying, word in words.standard
    foreign = words.foreign_frequency(word)
    lead = foreign - words.general_frequency(word) if foreign else -inf
    inside = words.raw.get(word, UNUSED).inside + words.clean.get(word, UNUSED).inside
    if words.spelling.conventions.capitalised_nouns:
        # A name is as common abroad, and a noun is not.
        is_name = words.capital_share(word) > _NAME_SHARE and lead > -_LEAD and len(word) > 1
    elif inside >= 2:
        is_name = words.capital_share(word) > _NAME_SHARE and len(word) > 1 and "'" not in word
    else:
        is_name = words.status[word] == ONLY_CAPITALISED
    is_listed_noise = word in words.changing
    is_ours = len(word) == 1 or words.written.get(word, {word: 1}).get(word) != 1
    flags = {
        NAME: (stays and kind == A_NAME) or (is_name and not is_listed_noise),
        FOREIGN: (stays and kind == A_FOREIGN_WORD)
        or (lead > (_STANDARD_LEAD if is_standard else _LEAD) and not is_ours),
        ALSO_FOREIGN: foreign >= _COMMON_ABROAD and lead > -_LEAD,
        NOISE: is_listed_noise,
        SLANG: stays and not (kind or is_standard),
    }
    return sum(flag for flag, holds in flags.items() if holds)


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
