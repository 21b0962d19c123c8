"""Turning a recipe's corpora into lines of symbols, and holding slices out of them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from lexicon_builder.recipe import Recipe, data_files
from lexicon_builder.sources.corpus import distinct_posts, held_out_limit, position
from lexicon_builder.sources.texts import Texts
from lexicon_builder.stages import cached, in_parallel, stamps
from stream_norm.normalizer import Normalizer
from stream_norm.pack.pack import blank_pack
from stream_norm.pack.spelling import Spelling

# Shares of clean text, by hash: the first for measuring false edits, the second for tuning.
_MEASURED, _TUNED = 0.02, 0.03
# Prose is rich in names and scarce, so it is all split between the two.
_PROSE_MEASURED = 0.5


def prepare_texts(recipe: Recipe, data: Path, cache: Path) -> Texts:
    raw, clean, prose = (data_files(data, one) for one in (recipe.raw, recipe.clean, recipe.prose))

    def make(folder: Path) -> None:
        texts, spelling = Texts(folder), Spelling(recipe.spelling)
        limit = held_out_limit(raw, recipe.held_out_posts)
        held: dict[str, list[str]] = {"posts": [], "clean": [], "prose": [], "tuning": []}

        def raw_posts() -> Iterator[str]:
            for _, mark, post in distinct_posts(raw):
                if mark < limit:
                    held["posts"].append(post)
                else:
                    yield post

        def clean_sentences() -> Iterator[str]:
            taken: Counter[Path] = Counter()
            for path, mark, sentence in distinct_posts(prose + clean):
                taken[path] += 1
                if path in prose:
                    held["prose" if position(mark) < _PROSE_MEASURED else "tuning"].append(sentence)
                elif taken[path] > recipe.lines_per_clean_file:
                    continue
                elif position(mark) < _MEASURED + _TUNED:
                    held["clean" if position(mark) < _MEASURED else "tuning"].append(sentence)
                else:
                    yield sentence

        texts.write("raw", as_symbols(raw_posts(), spelling))
        texts.write("clean", as_symbols(clean_sentences(), spelling))
        texts.write("tuning", as_symbols(held.pop("tuning"), spelling))
        for name, lines in held.items():
            texts.write(f"held-out-{name}", lines)

    sizes = (recipe.held_out_posts, recipe.lines_per_clean_file)
    inputs = (stamps(raw), stamps(clean), stamps(prose), recipe.spelling, sizes)
    return Texts(cached(cache, "Tokenizing", inputs, make))


def as_symbols(posts: Iterable[str], spelling: Spelling) -> Iterator[str]:
    """A line for each post, read as the run time reads it."""
    editor = Normalizer(blank_pack("und", spelling)).editor

    def of_batch(batch: list[str]) -> list[str]:
        return [" ".join(editor.read_text(post, ()).written_symbols()) for post in batch]

    for lines in in_parallel(of_batch, posts, 2_000):
        yield from lines
