"""The HTML report of a refresh."""

import re
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from lexicon_builder.refresh.options import Options
from lexicon_builder.refresh.outcome import Outcome
from stream_norm.normalizer import Normalizer

# Two days of hourly refreshes.
_REPORTS_KEPT = 48
_REFUSALS_SHOWN = 100


def write_report(outcome: Outcome, options: Options) -> Path:
    masker = Normalizer(None)

    def around(post: str, word: str) -> list[str]:
        """The masked post, cut so that every second piece is the word."""
        pattern = rf"(?<!\w)({re.escape(word)})(?!\w)"
        return re.split(pattern, masker.normalize(post).text, flags=re.IGNORECASE)

    environment = Environment(
        loader=PackageLoader("lexicon_builder.refresh", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    refusals = sorted(outcome.findings.refusals, key=lambda one: -one.uses.posts)
    page = environment.get_template("report.html").render(
        outcome=outcome, refusals=refusals[:_REFUSALS_SHOWN], around=around
    )
    reports = options.folder / "reports"
    path = options.report or reports / f"{outcome.time:%Y-%m-%dT%H%M%SZ}.html"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(page, encoding="utf-8")
    for old in sorted(reports.glob("????-??-??T??????Z.html"))[:-_REPORTS_KEPT]:
        old.unlink()
    return path
