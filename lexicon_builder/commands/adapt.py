"""`lexicon-builder adapt`."""

import logging
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from lexicon_builder.adapt.adaptation import adapt_pack
from lexicon_builder.adapt.corrections import read_corrections
from lexicon_builder.build import check_destination
from lexicon_builder.commands.options import (
    Gold,
    Language,
    MaxChanges,
    MaxShift,
    Publish,
    StartingPack,
    chosen_language,
)
from lexicon_builder.refresh.options import Options
from lexicon_builder.refresh.report import deliver
from lexicon_builder.refresh.service import in_service, publish_after, without_fleet
from stream_norm.errors import BadInputError, SettingsError
from stream_norm.settings import load_settings

# The user has read each of them already. This only stops a file that is no corrections.
_MAX_CHANGES = 20_000


def adapt(
    files: Annotated[
        list[Path],
        typer.Argument(help="A table with the columns post and corrected, or a .norm file."),
    ],
    out: Annotated[Path, typer.Option(help="The new pack's folder.")],
    lang: Language = None,
    pack: StartingPack = None,
    report: Annotated[Path | None, typer.Option(dir_okay=False, show_default="OUT.html")] = None,
    publish: Publish = False,
    gold: Gold = None,
    max_changes: MaxChanges = _MAX_CHANGES,
    max_shift: MaxShift = Options.max_shift,
    encoding: Annotated[str, typer.Option(help="The tables' encoding.")] = "utf-8",
) -> None:
    """Teach a pack your corrections: new words, their senses in context, and what to leave.

    Exits with 1 if the gate refuses the pack.

    Example: lexicon-builder adapt corrections.csv --lang en --out packs/en
    """
    # Failures are reported in one line instead.
    logging.getLogger("aiokafka").setLevel(logging.CRITICAL)
    settings = load_settings()
    if publish and not settings.lexicon_topic:
        raise SettingsError("--publish needs a topic: set STREAM_NORM_LEXICON_TOPIC")
    if not (publish or {"broker", "lexicon_topic"} & settings.model_fields_set):
        settings = without_fleet(settings)
    check_destination(out)
    corrections = [post for path in files for post in read_corrections(path, encoding)]
    if not corrections:
        raise BadInputError(
            f"{files[0]} holds no corrections: fill in the corrected posts or words"
        )
    with TemporaryDirectory(prefix="stream-norm-adapt-") as name:
        scratch = Path(name)
        options = Options(
            lang=chosen_language(lang, pack, settings.default_lang),
            state=scratch,
            pack=pack,
            out=out,
            report=report or Path(f"{out.resolve()}.html"),
            gold=tuple(gold or ()),
            publish=publish,
            max_changes=max_changes,
            max_shift=max_shift,
        )
        served = in_service(settings, options, scratch)
        serving, start = served.version, pack or served.folder
        outcome = adapt_pack(start, served.lists, corrections, options, scratch / "next")
        typer.echo(f"Corrections: {outcome.facts['Corrections']}, for {outcome.parent}")
        if refusals := outcome.findings.refusals:
            typer.echo(f"Not learned: {len(refusals):,}; the report says why")
        deliver(outcome, options, typer.echo)
        successor = outcome.successor
        if not successor.passed:
            raise typer.Exit(1)
        if publish and successor.pack.version != serving:
            typer.echo(f"Published {publish_after(serving, successor.folder, settings, options)}")
