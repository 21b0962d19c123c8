"""How often each word is used in each corpus, and in which case."""

from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import orjson

from lexicon_builder.sources.texts import Texts, is_word
from lexicon_builder.stages import cached, in_parallel
from stream_norm.pack.spelling import word_key
from stream_norm.text.shapes import LOWER, UPPER, shape_of

# A word that only raw posts supply may be private to a few people unless this many posts have it.
LEAST_POSTS = 3


class Usage(NamedTuple):
    uses: int = 0
    posts: int = 0
    # The rest count uses inside sentences of posts with mixed case, where case means something.
    inside: int = 0
    capitalised: int = 0
    upper: int = 0
    followed: int = 0
    followed_by_capital: int = 0


UNUSED = Usage()


class Census(NamedTuple):
    raw: dict[str, Usage]
    clean: dict[str, Usage]


def take_census(texts: Texts, cache: Path) -> Census:
    def make(folder: Path) -> None:
        for name in Census._fields:
            total: dict[str, list[int]] = {}
            for counts in in_parallel(_count, texts.lines(name), 20_000):
                for key, row in counts.items():
                    total[key] = list(map(int.__add__, total.get(key, UNUSED), row))
            (folder / name).write_bytes(orjson.dumps(total))

    folder = cached(cache, "Counting words", texts.digest, make)
    tables = (orjson.loads((folder / name).read_bytes()) for name in Census._fields)
    return Census(*({key: Usage(*row) for key, row in table.items()} for table in tables))


def has_telling_case(symbols: list[str]) -> bool:
    """Whether a post has capitals, but not on most of its words."""
    return 0 < sum([symbol[0].isupper() for symbol in symbols]) < 0.6 * len(symbols)


def _count(lines: list[str]) -> dict[str, list[int]]:
    uses: Counter[str] = Counter()
    posts: Counter[str] = Counter()
    neighbours: Counter[tuple[str, str]] = Counter()
    for line in lines:
        keys = word_key(line).split()
        uses.update(keys)
        posts.update(set(keys))
        symbols = line.split()
        if has_telling_case(symbols):
            neighbours.update(pairwise(symbols))
    table: dict[str, list[int]] = defaultdict(lambda: list(UNUSED))
    for key, count in uses.items():
        table[key][:2] = count, posts[key]
    for (before, symbol), count in neighbours.items():
        if (before == "," or is_word(before)) and is_word(symbol):
            shape = shape_of(symbol)
            row, row_before = table[word_key(symbol)], table[word_key(before)]
            row[2] += count
            row[3] += count * (shape != LOWER)
            row[4] += count * (shape == UPPER)
            row_before[5] += count
            row_before[6] += count * (shape != LOWER)
    return dict(table)
