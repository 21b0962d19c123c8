"""Posts per CPU second of the library, as a ratio to NLTK's TweetTokenizer in the same run.

Usage: python benchmarks/library.py DATA [LANG ...]

The posts are those that each recipe holds out. Each round loads the pack anew, so caches are cold.
"""

import sys
from pathlib import Path
from statistics import median
from time import process_time

from nltk.tokenize import TweetTokenizer

from lexicon_builder.commands.options import DEFAULT_CACHE
from lexicon_builder.recipe import read_recipe
from lexicon_builder.sources.texts import prepare_texts
from stream_norm import Normalizer
from stream_norm.pack.locations import shipped_languages

RECIPES = Path(__file__).parent.parent / "conf" / "recipes"
ROUNDS = 5


def held_out(data, lang, part="posts"):
    texts = prepare_texts(read_recipe(RECIPES / f"{lang}.toml"), Path(data), DEFAULT_CACHE)
    return list(texts.lines(f"held-out-{part}"))


def seconds(work, *arguments):
    started = process_time()
    work(*arguments)
    return process_time() - started


def one_by_one(function, posts):
    return [function(post) for post in posts]


def main(data, *languages):
    print("| Language | Posts | NLTK, posts/s | `normalize_batch` | Ratio | `normalize` | Ratio |")
    print("|---|---|---|---|---|---|---|")
    for lang in languages or shipped_languages():
        posts = held_out(data, lang)
        rounds = [
            (
                seconds(one_by_one, TweetTokenizer().tokenize, posts),
                seconds(Normalizer.load(lang).normalize_batch, posts),
                seconds(one_by_one, Normalizer.load(lang).normalize, posts),
            )
            for _ in range(ROUNDS)
        ]
        nltk, *ours = (len(posts) / median(times) for times in zip(*rounds, strict=True))
        cells = " | ".join(f"{rate:,.0f} | {rate / nltk:.2f}" for rate in ours)
        print(f"| {lang} | {len(posts):,} | {nltk:,.0f} | {cells} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
