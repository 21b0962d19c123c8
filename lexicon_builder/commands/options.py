"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

DEFAULT_CACHE = Path(".cache/builder")

RecipeFile = Annotated[Path, typer.Argument(help="A recipe, such as conf/recipes/en.toml.")]
Data = Annotated[
    Path,
    typer.Option(exists=True, file_okay=False, help="The folder that the recipe's corpora are in."),
]
Cache = Annotated[Path, typer.Option(help="Where finished stages are kept for the next run.")]
Changes = Annotated[
    list[str] | None,
    typer.Option("--set", help="A TOML line that replaces the recipe's, such as 'gold = []'."),
]
