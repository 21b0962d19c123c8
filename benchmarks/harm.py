"""What the shipped packs change in edited text, and whether they ever produce a banned word.

Usage: python benchmarks/harm.py DATA [--show]

`--show` lists the edits to edited text, many of which correct real errors.
"""

import re
import sys
from pathlib import Path

from corpora import held_out, print_heading, print_row, recipe_of
from planted import prose

from lexicon_builder.models.guards import banned_words
from lexicon_builder.recipe import data_files
from lexicon_builder.sources.corpus import read_lines
from stream_norm import Normalizer
from stream_norm.pack.locations import shipped_languages
from stream_norm.pack.spelling import word_key

SHOW = "--show" in sys.argv
LETTERS = re.compile(r"[^\W\d_]+")


def word_edits(normalizer, lines):
    return (
        edit for line in lines for edit in normalizer.normalize(line).edits if edit.kind == "word"
    )


def changed_per_thousand(normalizer, lines):
    if not lines:
        return "-"
    edits = [(line, edit) for line in lines for edit in word_edits(normalizer, [line])]
    for line, edit in edits if SHOW else []:
        before, after = line[: edit.start][-30:], line[edit.end :][:30]
        print(f"{before}[{edit.original}>{edit.to}]{after}", file=sys.stderr)
    words = sum(len(line.split()) for line in lines)
    return f"{1000 * len(edits) / words:.1f} ({len(edits)} in {words:,})"


def main(data):
    print_heading("Language", "Sentences", "Name-rich prose", "Raw posts", "Banned words produced")
    for lang in shipped_languages():
        normalizer, recipe = Normalizer.load(lang), recipe_of(lang)
        texts = held_out(data, lang, "clean"), prose(data, lang)
        rates = [changed_per_thousand(normalizer, lines) for lines in texts]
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


if __name__ == "__main__":
    main(sys.argv[1])
