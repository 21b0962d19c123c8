"""`lexicon-builder build`."""

from pathlib import Path
from typing import Annotated

import typer

from lexicon_builder.build import build_pack, failed_cases
from lexicon_builder.commands.options import DEFAULT_CACHE, Cache, Changes, Data, RecipeFile
from lexicon_builder.recipe import read_recipe


def build(
    recipe: RecipeFile,
    data: Data,
    out: Annotated[
        Path | None, typer.Option(help="The pack's folder.", show_default="build/packs/RECIPE")
    ] = None,
    cache: Cache = DEFAULT_CACHE,
    changes: Changes = None,
) -> None:
    """Build a pack. Exits with 1 if the pack fails one of the recipe's cases.

    Example: lexicon-builder build conf/recipes/en.toml --data DATA --out packs/en
    """
    folder = out or Path("build/packs") / recipe.stem
    pack = build_pack(read_recipe(recipe, changes), data, cache, folder)
    size = sum(path.stat().st_size for path in folder.iterdir()) / 1e6
    typer.echo(f"{pack.version}: {len(pack.lexicon.entries):,} entries, {size:.1f} MB, in {folder}")
    failures = failed_cases(pack)
    for text, expected, result in failures:
        typer.echo(f"failed case: {text!r} gives {result!r}, not {expected!r}", err=True)
    raise typer.Exit(1 if failures else 0)
