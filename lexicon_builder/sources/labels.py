"""Labelled words: `.norm` files, and dictionaries of noisy and standard words."""

import csv
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from lexicon_builder.sources.corpus import read_lines
from stream_norm.errors import BadInputError
from stream_norm.pack.spelling import word_key
from stream_norm.text.categories import CATEGORIES

# A post as pairs of a token and its gold, which is empty for the later tokens of a merge.
GoldPost = list[tuple[str, str]]
# For each word, how often or how likely each reading is. A word that stays is its own reading.
Labels = dict[str, dict[str, float]]
# In the place of a token's gold, where that is no evidence either way.
UNSURE = "\0"
# What the fourth column of a dictionary may say of a word that stays.
A_NAME, A_FOREIGN_WORD = "name", "foreign"


def read_norm(path: Path) -> list[GoldPost]:
    posts: list[GoldPost] = [[]]
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            posts.append([])
        elif "\t" not in line:
            raise BadInputError(f"{path}, line {number}: expected a token, a tab and its gold")
        else:
            token, gold = line.split("\t")[:2]
            posts[-1].append((token, gold.strip()))
    return [post for post in posts if post]


def merged(post: GoldPost) -> GoldPost:
    """The post with each merge as one pair: `every one` and `everyone`."""
    pairs: GoldPost = []
    for token, gold in post:
        if gold or not pairs:
            pairs.append((token, gold or token))
        else:
            pairs[-1] = (f"{pairs[-1][0]} {token}", pairs[-1][1])
    return pairs


def count_labels(posts: Iterable[GoldPost], phrases: set[str]) -> Labels:
    """Count readings, ignoring case. `phrases` are also counted where they were not merged."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for post in posts:
        previous = ""
        for token, gold in merged(post):
            key = word_key(token)
            if gold != UNSURE:
                counts[key][word_key(gold)] += 1
            if (phrase := f"{previous} {key}") in phrases:
                counts[phrase][phrase] += 1
            previous = key
    return {key: dict(readings) for key, readings in counts.items()}


def read_dictionaries(paths: Iterable[Path]) -> Labels:
    """Read lines of `noisy TAB standard`, with a share or score as a third column if wanted."""
    labels: Labels = {}
    for path in paths:
        found: Labels = defaultdict(dict)
        for noisy, standard, weight, _ in _rows(path):
            found[noisy][standard] = weight
        labels |= found
    return {
        noisy: {text: weight / sum(readings.values()) for text, weight in readings.items()}
        for noisy, readings in labels.items()
    }


def read_kinds(paths: Iterable[Path]) -> dict[tuple[str, str], str]:
    """The fourth column of dictionaries: a change's category, or what a word that stays is."""
    kinds = {}
    for path in paths:
        for noisy, standard, _, kind in _rows(path):
            allowed = (A_NAME, A_FOREIGN_WORD) if noisy == standard else CATEGORIES
            if kind in allowed:
                kinds[noisy, standard] = kind
    return kinds


def _rows(path: Path) -> Iterator[tuple[str, str, float, str]]:
    rows = csv.reader(read_lines(path), delimiter="," if ".csv" in path.suffixes else "\t")
    for number, row in enumerate(rows, 1):
        cells = [" ".join(word_key(cell).split()) for cell in row]
        if not any(cells) or cells[0].startswith("#") or cells[:2] == ["noisy", "standard"]:
            continue
        try:
            noisy, standard = cells[:2]
            weight = float(cells[2]) if len(cells) > 2 and cells[2] else 1.0
            if not (noisy and standard and 0 < weight < float("inf")):
                raise ValueError(row)
        except ValueError as error:
            raise BadInputError(
                f"{path}, line {number}: expected a noisy word, its standard form "
                f"and at most a positive number such as 0.5, in columns, but found {row}"
            ) from error
        yield noisy, standard, weight, "".join(cells[3:4])


def changes(labels: Labels) -> Iterator[tuple[str, str, float]]:
    """Each noisy word and standard form, with that form's share of the word's uses."""
    for key, readings in labels.items():
        total = sum(readings.values())
        for text, weight in readings.items():
            if text != key:
                yield key, text, weight / total
