"""`stream-norm normalize`: files and pipes, without Kafka."""

import os
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Final

import typer

from stream_norm.errors import SettingsError
from stream_norm.files.formats import Format

EXAMPLES: Final = """Examples:

\b
  echo 'c u l8r @bob :)' | stream-norm normalize
  stream-norm normalize posts.txt.gz --lang de --jobs 4 > clean.txt
  stream-norm normalize comments.ndjson.zst --output records.jsonl
  stream-norm normalize export.csv --column title --column body --output clean.csv
  stream-norm normalize posts.parquet --output clean.parquet
"""


def normalize(
    file: Annotated[
        Path, typer.Argument(help="A file, compressed or not, or - for standard input.")
    ] = Path("-"),
    lang: Annotated[
        str | None,
        typer.Option(
            help="The language of every post; for events, of those that are neither tagged nor "
            "identified. Without it, each post's language is identified."
        ),
    ] = None,
    languages: Annotated[
        str | None,
        typer.Option(
            help="The languages that may be identified, with commas between them.",
            show_default="all",
        ),
    ] = None,
    file_format: Annotated[
        Format | None,
        typer.Option(
            "--format",
            help="text: a post a line. jsonl: an event a line. json: a document of events. "
            "csv, parquet: a table. norm: a token a line, no masks. "
            "Without it, the suffix decides.",
        ),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Write this file, in the format and the compression that its suffix names.",
        ),
    ] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(
            help="The column or JSON field that holds the post, if not 'text'. "
            "Repeat it for several columns."
        ),
    ] = None,
    keep_original: Annotated[
        bool,
        typer.Option(
            "--keep-original",
            help="Keep a column as it is, unmasked, and put its result beside it.",
        ),
    ] = False,
    delimiter: Annotated[
        str | None,
        typer.Option(help="The CSV delimiter, if not a comma, a semicolon, a tab or a bar."),
    ] = None,
    encoding: Annotated[
        str, typer.Option(help="The input's encoding. The output is always UTF-8.")
    ] = "utf-8",
    pack: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Use the pack in this folder.")
    ] = None,
    guards: Annotated[
        bool | None,
        typer.Option(
            "--guards/--no-guards",
            help="Guards are on by default. Without them, a replacement may be a slur.",
            show_default=False,
        ),
    ] = None,
    min_confidence: Annotated[
        float | None,
        typer.Option(min=0, max=1, help="Leave a word alone unless its edit is this sure."),
    ] = None,
    categories: Annotated[
        str | None,
        typer.Option(
            help="The word edits to make, with commas between them: spelling, confusion, "
            "shortening, acronym, contraction, case.",
            show_default="all",
        ),
    ] = None,
    jobs: Annotated[
        int, typer.Option(min=1, help="Processes to use. The output stays in order.")
    ] = 1,
) -> None:
    """Mask and normalize the posts in a file, and write them to standard output or --output.

    A bad line is reported with its number, the rest is processed, and the exit status is 1.
    """
    # Normalizing does no linear algebra, and each idle thread would spin as numpy is imported.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from stream_norm.files.choice import TableOptions, choose_source
    from stream_norm.files.converter import Job
    from stream_norm.files.lines import open_lines
    from stream_norm.files.output import open_output
    from stream_norm.files.plan import plan_output
    from stream_norm.files.run import normalize_file
    from stream_norm.settings import load_settings

    table = TableOptions(",".join(column) if column else None, delimiter, keep_original)
    options = {
        "guards": guards,
        "min_confidence": min_confidence,
        "categories": categories,
        "languages": languages,
        "text_field": table.columns,
    }
    settings = load_settings(
        input_format="json", **{name: value for name, value in options.items() if value is not None}
    )
    output = None if str(output) == "-" else output
    if output is not None and output.exists() and file.exists() and output.samefile(file):
        raise SettingsError(f"--output is the input, {file}; name another file")
    if str(file) == "-" and sys.stdin.isatty():
        typer.echo("Type a post a line; Ctrl-D ends.", err=True)
    with ExitStack() as stack:
        reader = stack.enter_context(
            open_lines(file, max_length=settings.max_record_bytes, encoding=encoding)
        )
        source = choose_source(reader, file, file_format, table, settings)
        plan = plan_output(source, file, output, file_format, settings)
        if plan.gives_records and (keep_original or len(column or ()) > 1):
            raise SettingsError("several columns and --keep-original need a table in and out")
        write = stack.enter_context(plan.shaping(stack.enter_context(open_output(output))))
        shares_screen = output is None and sys.stdout.isatty()
        job = Job(settings, lang, pack)
        bad = normalize_file(reader, plan.conversion, job, jobs, write, shares_screen)
    if bad:
        raise typer.Exit(1)
