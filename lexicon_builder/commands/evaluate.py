"""`lexicon-builder evaluate` and `cross-validate`."""

import re
from pathlib import Path
from statistics import mean
from typing import Annotated

import typer

from lexicon_builder.commands.options import DEFAULT_CACHE, Cache, Changes, Data
from lexicon_builder.cross_validation import cross_validate as cross_validated
from lexicon_builder.recipe import read_recipe
from lexicon_builder.scoring import (
    FOLDS,
    Score,
    System,
    as_live_text,
    caseless_lookup,
    most_frequent_replacement,
    splits,
)
from lexicon_builder.sources.labelled import read_labelled
from lexicon_builder.sources.labels import GoldPost, read_dictionaries, read_norm
from lexicon_builder.span_scoring import span_score
from stream_norm.errors import BadInputError
from stream_norm.normalizer import Normalizer

_HEADING = f"{'':<30}{'ERR':>7}{'precision':>11}{'recall':>8}{'broken per 1,000':>18}"


def _row(name: str, score: Score) -> str:
    broken = 1000 * score.broken / max(score.tokens, 1)
    figures = (
        f"{score.error_reduction:7.1f}{score.precision:11.1f}{score.recall:8.1f}{broken:18.1f}"
    )
    return f"  {name:<28}{figures}"


def evaluate(
    files: Annotated[list[Path], typer.Argument(help="Gold: .norm, or .jsonl with spans.")],
    lang: Annotated[str, typer.Option(help="Score the shipped pack of this language.")] = "en",
    pack: Annotated[Path | None, typer.Option(help="Score the pack in this folder.")] = None,
    train: Annotated[
        Path | None,
        typer.Option(help="Gold to train MFR on.", show_default="the train file beside each file"),
    ] = None,
    dictionary: Annotated[
        Path | None, typer.Option(help="Also score this mined or imported dictionary, as a lookup.")
    ] = None,
    min_confidence: Annotated[float | None, typer.Option(help="Leave less sure edits out.")] = None,
    ignore_case: Annotated[bool, typer.Option("--ignore-case")] = False,
    live: Annotated[
        bool, typer.Option("--live", help="Join the tokens into text, and normalize that.")
    ] = False,
) -> None:
    """Print ERR, precision and recall, with guards off and on, beside the MFR baseline.

    Example: lexicon-builder evaluate DATA/multilexnorm/en/dev.norm --pack build/packs/en
    """
    systems: dict[str, System] = {}
    normalizers: dict[str, Normalizer] = {}
    for name, guards in (("guards off", False), ("guards on", True)):
        normalizer = Normalizer.load(lang, pack=pack, guards=guards, min_confidence=min_confidence)
        normalizers[name] = normalizer
        systems[name] = as_live_text(normalizer) if live else normalizer.normalize_tokens
    if dictionary is not None:
        entries = read_dictionaries([dictionary]).items()
        best = caseless_lookup({key: max(found, key=found.__getitem__) for key, found in entries})
        systems[dictionary.name] = best
    typer.echo(_HEADING)
    for path in files:
        if path.suffix == ".jsonl":
            labelled = read_labelled([path])
            typer.echo(path)
            for name, normalizer in normalizers.items():
                edits = (normalizer.normalize(post.text).edits for post in labelled)
                typer.echo(_row(name, span_score(labelled, edits)))
            continue
        posts = read_norm(path)
        if not posts:
            raise BadInputError(f"{path} holds no tokens")
        typer.echo(path)
        typer.echo(_baseline_row(path, posts, train, ignore_case))
        for name, system in systems.items():
            typer.echo(_row(name, Score().add(system, posts, ignore_case)))


def _baseline_row(path: Path, posts: list[GoldPost], train: Path | None, ignore_case: bool) -> str:
    train = train or path.with_name(re.sub(r"\b(dev|test)\b", "train", path.name))
    score = Score()
    if train != path and (train.exists() or train.parent != path.parent):
        score.add(most_frequent_replacement(read_norm(train)), posts, ignore_case)
        return _row(f"MFR from {train.name}", score)
    for training, scored in splits(posts):
        score.add(most_frequent_replacement(training), scored, ignore_case)
    return _row(f"MFR, {FOLDS} folds of this file", score)


def cross_validate(
    recipes: Annotated[list[Path], typer.Argument(help="Recipes that name gold.")],
    data: Data,
    cache: Cache = DEFAULT_CACHE,
    changes: Changes = None,
) -> None:
    """Score each recipe over 5 folds of its first gold, and print the mean ERR.

    Example: lexicon-builder cross-validate conf/recipes/multilexnorm/*.toml --data DATA
    """
    read = {path: read_recipe(path, changes) for path in recipes}
    results: list[dict[str, Score]] = []
    typer.echo(_HEADING)
    for path, recipe in read.items():
        results.append(cross_validated(recipe, data, cache))
        typer.echo("\n".join([path.stem, *map(_row, results[-1], results[-1].values())]))
    typer.echo("mean")
    for name in results[0]:
        typer.echo(f"  {name:<28}{mean(scores[name].error_reduction for scores in results):7.1f}")
