"""`lexicon-builder refresh`."""

import logging
import re
from pathlib import Path
from time import monotonic, sleep
from typing import Annotated

import typer

from lexicon_builder.commands.options import (
    Gold,
    Language,
    MaxChanges,
    MaxShift,
    Publish,
    StartingPack,
    chosen_language,
)
from lexicon_builder.refresh.cycle import Cycle
from lexicon_builder.refresh.files import Files, Format
from lexicon_builder.refresh.options import Options
from lexicon_builder.refresh.state import locked
from lexicon_builder.refresh.topic import Topic
from lexicon_builder.sources.census import LEAST_POSTS
from stream_norm.errors import BadInputError, SettingsError
from stream_norm.service.errors import BrokerError, LexiconError
from stream_norm.settings import load_settings

_UNITS = {"s": 1, "m": 60, "h": 3_600, "d": 86_400}


def refresh(
    files: Annotated[
        list[Path] | None,
        typer.Argument(help="Posts, gzipped or not, or -.", show_default="the input topic"),
    ] = None,
    lang: Language = None,
    pack: StartingPack = None,
    state: Annotated[Path, typer.Option(help="Where recent posts are kept.")] = Path(
        "build/refresh"
    ),
    out: Annotated[
        Path | None, typer.Option(help="The next pack's folder.", show_default="STATE/LANG/pack")
    ] = None,
    report: Annotated[
        Path | None, typer.Option(dir_okay=False, show_default="STATE/LANG/reports/TIME.html")
    ] = None,
    publish: Publish = False,
    every: Annotated[
        str | None, typer.Option(help="Repeat at this interval, such as 30m, 6h or 1d.")
    ] = None,
    gold: Gold = None,
    author_field: Annotated[
        str | None, typer.Option(help="The author's field or column, if not a usual one.")
    ] = None,
    trust_anonymous: Annotated[
        bool, typer.Option("--trust-anonymous", help="Count each post with no author as an author.")
    ] = False,
    least_authors: Annotated[
        int, typer.Option(min=LEAST_POSTS, max=50, help="How many must use a word.")
    ] = Options.least_authors,
    max_changes: MaxChanges = Options.max_changes,
    max_shift: MaxShift = Options.max_shift,
    window: Annotated[
        int, typer.Option(min=1, help="How many recent posts to keep and learn from.")
    ] = Options.window,
    file_format: Annotated[
        Format | None, typer.Option("--format", show_default="by the suffix")
    ] = None,
    column: Annotated[
        str | None, typer.Option(help="The post's column or field, if not 'text'.")
    ] = None,
    encoding: Annotated[str, typer.Option(help="The files' encoding.")] = "utf-8",
) -> None:
    """Learn new spellings and what to leave from recent posts, and make the next pack.

    Exits with 1 if the gate refuses the pack.

    Example: lexicon-builder refresh --every 6h --publish --gold dev.norm
    """
    # Failures are reported in one line instead.
    logging.getLogger("aiokafka").setLevel(logging.CRITICAL)
    interval = None if every is None else _seconds(every)
    settings = load_settings(**({"text_field": column} if column else {}))
    options = Options(
        lang=chosen_language(lang, pack, settings.default_lang),
        state=state,
        pack=pack,
        out=out,
        report=report,
        gold=tuple(gold or ()),
        publish=publish,
        author_field=author_field,
        trust_anonymous=trust_anonymous,
        window=window,
        least_authors=least_authors,
        max_changes=max_changes,
        max_shift=max_shift,
    )
    if files:
        settings = settings.model_copy(update={"input_format": "json"})
    source = Files(settings, files, file_format, encoding) if files else Topic(settings, options)
    cycle = Cycle(settings, options, source, typer.echo)
    with locked(options.folder):
        if interval is not None:
            _repeat(cycle, interval)
        elif (outcome := cycle.run()) is None:
            raise BadInputError(f"there are no posts in {options.lang} to learn from")
        elif not outcome.successor.passed:
            raise typer.Exit(1)


def _repeat(cycle: Cycle, interval: float) -> None:
    """Outlast a refused pack, a broker that is away, and bad input after a first good run."""
    passing: tuple[type[Exception], ...] = (BrokerError, LexiconError)
    while True:
        started = monotonic()
        try:
            cycle.run()
            passing = (BrokerError, LexiconError, BadInputError)
        except passing as error:
            typer.echo(f"lexicon-builder: {error}", err=True)
        sleep(max(started + interval - monotonic(), 0))


def _seconds(interval: str) -> float:
    match = re.fullmatch(r"(\d{1,5}(?:\.\d+)?)([smhd]?)", interval.strip())
    if not match or not float(match[1]):
        raise SettingsError(f"--every cannot be {interval!r}: write a time such as 90s, 30m or 6h")
    return float(match[1]) * _UNITS[match[2] or "s"]
