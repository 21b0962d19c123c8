"""`stream-norm normalize`: files and pipes, without Kafka."""

import os
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Final

import typer

from stream_norm.errors import SettingsError

if TYPE_CHECKING:
    from stream_norm.files.converter import FileFormat
    from stream_norm.settings import Settings

EXAMPLES: Final = """Examples:

\b
  echo 'c u l8r @bob :)' | stream-norm normalize
  stream-norm normalize posts.txt.gz --lang de --jobs 4 > clean.txt
  stream-norm normalize events.jsonl --format jsonl > records.jsonl
  stream-norm normalize export.csv --format csv --column body > clean.csv
"""


class Format(StrEnum):
    TEXT = "text"
    JSONL = "jsonl"
    NORM = "norm"
    CSV = "csv"


def normalize(
    file: Annotated[
        Path, typer.Argument(help="A file, gzipped or not, or - for standard input.")
    ] = Path("-"),
    lang: Annotated[
        str | None,
        typer.Option(
            help="The language of every post; for jsonl, of those that are neither tagged nor "
            "identified. Without it, each post's language is identified."
        ),
    ] = None,
    file_format: Annotated[
        Format | None,
        typer.Option(
            "--format",
            help="text (default): a post a line. jsonl: events in, records out. "
            "norm: a token a line, no masks. csv: one column is normalized.",
        ),
    ] = None,
    column: Annotated[
        str | None,
        typer.Option(help="The CSV column or JSON field that holds the post, if not 'text'."),
    ] = None,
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
    """Mask and normalize the posts in a file, and write them to standard output.

    A bad line is reported with its number, the rest is processed, and the exit status is 1.
    """
    # Normalizing does no linear algebra, and each idle thread would spin as numpy is imported.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from stream_norm.files.converter import Job
    from stream_norm.files.lines import open_lines
    from stream_norm.files.run import normalize_file
    from stream_norm.settings import load_settings

    options = {
        "guards": guards,
        "min_confidence": min_confidence,
        "categories": categories,
        "text_field": column,
    }
    settings = load_settings(
        input_format="json", **{name: value for name, value in options.items() if value is not None}
    )
    job = Job(settings, lang, pack)
    if file_format is None:
        _hint_at_format(file)
    chosen = _build_format(file_format or Format.TEXT, settings, column, delimiter)
    if str(file) == "-" and sys.stdin.isatty():
        typer.echo("Type a post a line; Ctrl-D ends.", err=True)
    with open_lines(file, max_length=settings.max_record_bytes, encoding=encoding) as reader:
        if normalize_file(reader, chosen, job, jobs):
            raise typer.Exit(1)


def _hint_at_format(file: Path) -> None:
    suffix = Path(file.name.lower().removesuffix(".gz")).suffix.removeprefix(".")
    name = {"json": "jsonl", "ndjson": "jsonl", "tsv": "csv"}.get(suffix, suffix)
    if name in (Format.JSONL, Format.NORM, Format.CSV):
        typer.echo(f"stream-norm: reading a post a line; did you mean --format {name}?", err=True)


def _build_format(
    name: Format, settings: "Settings", column: str | None, delimiter: str | None
) -> "FileFormat":
    from stream_norm.files.csv_format import CsvFormat
    from stream_norm.files.jsonl_format import JsonLinesFormat
    from stream_norm.files.norm_format import NormFormat
    from stream_norm.files.text_format import TextFormat

    if name is Format.CSV:
        delimiter = "\t" if delimiter == r"\t" else delimiter
        if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\r\n '):
            raise SettingsError(f"--delimiter cannot be {delimiter!r}; write one mark, such as ;")
        return CsvFormat(settings, delimiter)
    if delimiter is not None:
        raise SettingsError("--delimiter needs --format csv")
    if name is Format.JSONL:
        return JsonLinesFormat()
    if column is not None:
        raise SettingsError("--column needs --format csv or --format jsonl")
    return NormFormat(settings.max_characters) if name is Format.NORM else TextFormat()
