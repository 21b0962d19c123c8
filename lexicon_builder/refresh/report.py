"""The HTML report of a refresh or an adaptation, and delivering the pack that it describes."""

import re
import shlex
from collections.abc import Callable
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from lexicon_builder.build import replacing_pack
from lexicon_builder.refresh.options import Options
from lexicon_builder.refresh.outcome import KINDS, Outcome
from lexicon_builder.refresh.successor import copy_pack
from lexicon_builder.refresh.unknown import Unknown, is_filled_in, write_table
from stream_norm.languages.direction import text_direction
from stream_norm.normalizer import Normalizer
from stream_norm.text.masks import Masks

# Two days of hourly refreshes.
_REPORTS_KEPT = 48
_ROWS_SHOWN = 200


def deliver(outcome: Outcome, options: Options, say: Callable[[str], None]) -> None:
    """Write the report, and the pack if it has passed."""
    say(f"Entries: {outcome.totals}; language model {outcome.successor.model}")
    say(f"Effect: {outcome.effect}")
    say(f"Gate: {outcome.verdict}")
    say(f"Report: {write_report(outcome, options)}")
    if outcome.successor.passed:
        with replacing_pack(options.destination) as staged:
            copy_pack(outcome.successor.folder, staged)
        say(f"Pack: {outcome.successor.pack.version} in {options.destination}")


def write_report(outcome: Outcome, options: Options) -> Path:
    """The table of unknown words goes beside it."""
    reports = options.folder / "reports"
    path = options.report or reports / f"{outcome.time:%Y-%m-%dT%H%M%SZ}.html"
    path.parent.mkdir(parents=True, exist_ok=True)
    masker = Normalizer(None, masks=Masks(emoticon=None))

    def around(post: str, word: str) -> list[str]:
        """The masked post, cut so that every second piece is the word."""
        pattern = rf"(?<![\w<])({re.escape(word)})(?![\w>])".replace("'", "['’]")
        return re.split(pattern, masker.normalize(post).text, flags=re.IGNORECASE)

    def command(*words: object) -> str:
        return shlex.join(
            [str(word.resolve() if isinstance(word, Path) else word) for word in words]
        )

    refusals = sorted(outcome.findings.refusals, key=lambda one: -one.uses.posts)
    guesses = {one.noisy: one.standard for one in refusals}
    unknown = [
        Unknown(word, guess or guesses.get(word, ""), posts, masker.normalize(example).text)
        for word, guess, posts, example in outcome.unknown
    ]
    table = _unused(path.with_suffix(".words.csv"))
    if unknown:
        write_table(unknown, table)
    environment = Environment(
        loader=PackageLoader("lexicon_builder.refresh", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = environment.get_template("report.html").render(
        outcome=outcome,
        options=options,
        kinds=KINDS,
        refusals=refusals,
        unknown=unknown,
        table=table,
        adapted=options.destination.resolve().with_name(f"{options.lang}-adapted"),
        direction=text_direction(options.lang),
        most=_ROWS_SHOWN,
        around=around,
        command=command,
    )
    path.write_text(page, encoding="utf-8")
    for old in sorted(reports.glob("????-??-??T??????Z.html"))[:-_REPORTS_KEPT]:
        old.unlink()
        if not is_filled_in(old_table := old.with_suffix(".words.csv")):
            old_table.unlink(missing_ok=True)
    return path


def _unused(table: Path) -> Path:
    """A table that someone has worked on is never written over."""
    path, number = table, 1
    while is_filled_in(path):
        number += 1
        path = table.with_suffix(f".{number}.csv")
    return path
