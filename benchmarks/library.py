"""Posts per CPU second of the library, as a ratio to NLTK's TweetTokenizer in the same run.

Usage: python benchmarks/library.py DATA [LANG ...]

The posts are those that each recipe holds out. Each round loads the pack anew, so caches are cold.
"""

import sys
from statistics import median
from time import process_time

from corpora import held_out, print_heading, print_row
from nltk.tokenize import TweetTokenizer

from stream_norm import Normalizer
from stream_norm.pack.locations import shipped_languages

ROUNDS = 5


def seconds(work, *arguments):
    started = process_time()
    work(*arguments)
    return process_time() - started


def one_by_one(function, posts):
    return [function(post) for post in posts]


def main(data, *languages):
    print_heading("Language", "NLTK", "`normalize_batch`", "Ratio", "`normalize`", "Ratio")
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
        cells = [cell for rate in ours for cell in (f"{rate:,.0f}", f"{rate / nltk:.2f}")]
        print_row(lang, f"{nltk:,.0f}", *cells)


if __name__ == "__main__":
    main(*sys.argv[1:])
