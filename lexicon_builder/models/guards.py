"""A recipe's guards, spelled out as the words that a pack can meet."""

import fnmatch
import re
from collections.abc import Iterable
from pathlib import Path

from lexicon_builder.sources.census import LEAST_POSTS
from lexicon_builder.sources.corpus import read_lines
from lexicon_builder.sources.labels import changes
from lexicon_builder.study import Study
from stream_norm.pack.parameters import GuardLists
from stream_norm.pack.spelling import word_key


def banned_words(lists: Iterable[Path], words: Iterable[str]) -> set[str]:
    """The lists' plain entries, and those of `words` that match an entry, whole or in a part."""
    lines = [word_key(line.strip()) for path in lists for line in read_lines(path)]
    entries = {line for line in lines if line and not line.startswith("#")}
    globs = [fnmatch.translate(entry) for entry in sorted(entries) if re.search(r"[*?\[]", entry)]
    matches = re.compile("|".join(globs) or "(?!)").match

    def is_banned(word: str) -> bool:
        return any(part in entries or matches(part) for part in {word, *re.split("['-]", word)})

    return {*filter(is_banned, words), *filter(str.isalpha, entries)}


def guard_lists(study: Study, results: Iterable[str]) -> GuardLists:
    """Expand the never-produce patterns over `results` and all that a dictionary accepts."""
    recipe, words = study.recipe, study.words
    producible = {word for text in results for word in words.spelling.symbols(text.lower()).split()}
    producible.update(word for word, status in words.status.items() if status)
    # A regional dictionary may accept a common misspelling, which edited text does not use.
    misspelled = {key for key, _, share in changes(study.written) if share > 0.5}
    edited = {key for key, usage in words.clean.items() if usage.posts >= LEAST_POSTS}
    regional = words.regional & words.standard - (misspelled - edited)
    return GuardLists(
        never=sorted(banned_words(recipe.never, producible)),
        keep=sorted({*recipe.keep, *regional}),
        negations=recipe.negations,
        min_confidence=recipe.min_confidence,
    )
