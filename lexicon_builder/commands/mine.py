"""`lexicon-builder mine`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from lexicon_builder.commands.options import DEFAULT_CACHE, Cache, Changes, Data, RecipeFile
from lexicon_builder.mining import bertaglia
from lexicon_builder.mining.mined import Mined
from lexicon_builder.mining.pairs import best_pairs
from lexicon_builder.recipe import read_recipe
from lexicon_builder.sources.census import take_census
from lexicon_builder.sources.preparation import prepare_texts
from lexicon_builder.sources.words import Words
from stream_norm.errors import SettingsError


class Method(StrEnum):
    BOTH = "both"
    BERTAGLIA = "bertaglia"
    HTAIT = "htait"


def mine(
    recipe: RecipeFile,
    data: Data,
    method: Method = Method.BOTH,
    out: Annotated[Path | None, typer.Option(show_default="standard output")] = None,
    neighbours: Annotated[
        int, typer.Option(min=1, help="How many neighbours of each standard word to look at.")
    ] = bertaglia.NEIGHBOURS,
    expand: Annotated[
        bool, typer.Option("--expand", help="Add Bertaglia's expansion step for the other words.")
    ] = False,
    unfiltered: Annotated[
        bool, typer.Option("--unfiltered", help="Also list the pairs that a build would not trust.")
    ] = False,
    cache: Cache = DEFAULT_CACHE,
    changes: Changes = None,
) -> None:
    """Mine noisy words from raw posts. Writes noisy word, standard word and score, best first.

    Once reviewed, the file can be listed under `exceptions` in a recipe.

    Example: lexicon-builder mine conf/recipes/en.toml --data DATA --method htait --out pairs.tsv
    """
    read = read_recipe(recipe, changes)
    if not read.raw:
        raise SettingsError(f"{recipe} names no raw posts to mine")
    chosen = [one.value for one in (Method.BERTAGLIA, Method.HTAIT) if method in (one, Method.BOTH)]
    unused = [one.value for one in (Method.BERTAGLIA, Method.HTAIT) if one.value not in chosen]
    read = read.model_copy(update={"without": unused})
    texts = prepare_texts(read, data, cache)
    words = Words(read, data, texts, take_census(texts, cache), cache)
    mined = Mined(read, texts, words, cache, neighbours)
    pairs = [pair for found in mined.pairs.values() for pair in found]
    best = best_pairs(pairs) if unfiltered else mined.trusted()
    if expand:
        best |= mined.expansion(set(best), unfiltered)
    ranked = sorted(best.values(), key=lambda pair: (-pair.score, pair))
    rows = "".join(f"{noisy}\t{standard}\t{score:.3f}\n" for noisy, standard, score in ranked)
    if out is None:
        typer.echo(f"noisy\tstandard\tscore\n{rows}", nl=False)
    else:
        out.write_text(f"noisy\tstandard\tscore\n{rows}", encoding="utf-8")
