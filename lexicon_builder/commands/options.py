"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from stream_norm.errors import SettingsError
from stream_norm.languages.tags import language_code
from stream_norm.pack.manifest import read_manifest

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
Language = Annotated[str | None, typer.Option(show_default="that of --pack, default_lang or en")]
StartingPack = Annotated[
    Path | None, typer.Option(help="The pack to start from.", show_default="the one in service")
]
Publish = Annotated[
    bool, typer.Option("--publish", help="Put a pack that passes the gate in service.")
]
Gold = Annotated[
    list[Path] | None, typer.Option(help="Gold on which nothing may be lost; repeatable.")
]
MaxChanges = Annotated[int, typer.Option(min=0, help="The most entries that may change.")]
MaxShift = Annotated[
    float, typer.Option(min=0, help="The most tokens, in per cent, whose result may change.")
]


def chosen_language(tag: str | None, pack: Path | None, default: str | None) -> str:
    lang = None if tag is None else language_code(tag)
    if tag is not None and lang is None:
        raise SettingsError(f"--lang cannot be {tag!r}: write a language code, such as en")
    own = None if pack is None else read_manifest(pack).lang
    if lang and own and lang != own:
        raise SettingsError(f"--lang is {tag}, but the pack is for {own}; leave --lang out")
    return own or lang or default or "en"
