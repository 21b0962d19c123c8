"""The frequent words that a pack does not know, as a table for `lexicon-builder adapt`."""

import csv
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from stream_norm.normalizer import Normalizer

# A less likely reading almost never becomes an edit.
_LEAST_GUESS = 0.15
_LISTED = 200
_COLUMNS = ["word", "corrected", "guess", "posts", "example"]
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


class Unknown(NamedTuple):
    word: str
    guess: str
    posts: int
    example: str


def unknown_words(normalizer: Normalizer, posts: Iterable[str], least_posts: int) -> list[Unknown]:
    counts: Counter[str] = Counter()
    examples: dict[str, str] = {}
    for post in posts:
        for word in dict.fromkeys(normalizer.unknown_words(post)[0]):
            if len(word) > 1 and normalizer.pack and normalizer.pack.spelling.may_change(word):
                counts[word] += 1
                examples.setdefault(word, post)
    frequent = counts.most_common(_LISTED)
    return [
        Unknown(word, _guess(word, normalizer), count, examples[word])
        for word, count in frequent
        if count >= least_posts
    ]


def _guess(word: str, normalizer: Normalizer) -> str:
    options = [one for step in normalizer.explain(word).steps for one in step.options]
    likely = [one for one in options if one.text != word and one.prior >= _LEAST_GUESS]
    return max(likely, key=lambda one: one.prior).text if likely else ""


def write_table(words: list[Unknown], path: Path) -> None:
    """With a byte order mark, without which Excel misreads UTF-8."""
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        table = csv.writer(file)
        table.writerow(_COLUMNS)
        for word, guess, posts, example in words:
            table.writerow([_as_text(word), "", guess, posts, _as_text(example)])


def is_filled_in(path: Path) -> bool:
    """Whether there is a file that `write_table` cannot have left so."""
    if not path.exists():
        return False
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        rows = csv.reader(file)
        return next(rows, _COLUMNS) != _COLUMNS or any(row[1:2] != [""] for row in rows)


def _as_text(cell: str) -> str:
    return f"'{cell}" if cell.lstrip(" ").startswith(_FORMULA_STARTS) else cell
