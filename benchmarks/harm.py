"""What the shipped packs change in edited text, and whether they ever produce a banned word.

Usage: python benchmarks/harm.py DATA [--show]

`--show` lists the edits to edited text, many of which correct real errors.
"""

import re
import sys
from collections import Counter
from pathlib import Path

from corpora import held_out, print_heading, print_row, recipe_of

from lexicon_builder.models.guards import banned_words
from lexicon_builder.recipe import data_files
from lexicon_builder.scoring import Score, as_live_text
from lexicon_builder.sources.corpus import read_lines
from lexicon_builder.sources.labels import read_norm
from stream_norm import Normalizer
from stream_norm.pack.locations import shipped_languages
from stream_norm.pack.spelling import word_key

LETTERS = re.compile(r"[^\W\d_]+")


def word_edits(normalizer, lines):
    return (
        edit for line in lines for edit in normalizer.normalize(line).edits if edit.kind == "word"
    )


def changed_per_thousand(normalizer, lines):
    if not lines:
        return "-"
    edits = Counter(f"{edit.original}>{edit.to}" for edit in word_edits(normalizer, lines))
    if "--show" in sys.argv:
        print(dict(edits), file=sys.stderr)
    return 1000 * edits.total() / sum(len(line.split()) for line in lines)


def main(data):
    print_heading("Language", "Sentences", "Name-rich prose", "Raw posts", "Banned words produced")
    for lang in shipped_languages():
        normalizer, recipe = Normalizer.load(lang), recipe_of(lang)
        rates = [
            changed_per_thousand(normalizer, held_out(data, lang, p)) for p in ("clean", "prose")
        ]
        posts = [line for path in data_files(Path(data), recipe.raw) for line in read_lines(path)]
        produced = {
            (word, edit.original)
            for edit in word_edits(normalizer, posts)
            for word in LETTERS.findall(word_key(edit.to))
            if word not in LETTERS.findall(word_key(edit.original))
        }
        banned = banned_words(recipe.never, {word for word, _ in produced})
        found = [pair for pair in produced if pair[0] in banned]
        print_row(lang, *rates, f"{len(posts):,}", f"{len(found)} {found or ''}".strip())
    gold = read_norm(Path(data) / "gold/en/ewt.dev.norm")
    corrected = [[(word, word) for _, text in post for word in text.split()] for post in gold]
    score = Score().add(as_live_text(Normalizer.load("en")), corrected)
    print(f"\nEWT dev, with its errors corrected: {1000 * score.made / score.tokens:.1f}")


if __name__ == "__main__":
    main(sys.argv[1])
