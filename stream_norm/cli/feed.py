"""`stream-norm feed`: put a file or standard input on the input topic."""

import logging
import sys
from pathlib import Path
from typing import Annotated

import typer

from stream_norm.files.formats import Format

FormatOption = Annotated[
    Format | None,
    typer.Option(
        "--format",
        help="text: a post a line. jsonl, json: events, sent as they are. csv, parquet: a post a "
        "row. Without it the file's suffix decides, or else each line is an event if it is JSON.",
    ),
]
LangOption = Annotated[str | None, typer.Option(help="The language tag for lines and rows.")]
ColumnOption = Annotated[
    str | None, typer.Option(help="The column or JSON field of the post, if not 'text'.")
]
EncodingOption = Annotated[str, typer.Option(help="The input's encoding.")]


def feed(
    file: Annotated[
        Path, typer.Argument(help="A file, compressed or not, or - for standard input.")
    ] = Path("-"),
    file_format: FormatOption = None,
    lang: LangOption = None,
    column: ColumnOption = None,
    encoding: EncodingOption = "utf-8",
) -> None:
    """Put the posts in a file on the input topic.

    A bad line is reported with its number, the rest is sent, and the exit status is 1.
    """
    from stream_norm.service.clients.file_events import EventFile, read_events
    from stream_norm.service.clients.publisher import open_publisher
    from stream_norm.settings import load_settings

    # Failures are reported in one line instead.
    logging.getLogger("aiokafka").setLevel(logging.CRITICAL)
    settings = load_settings()
    source = EventFile(file, file_format, lang, column, encoding)
    sent = bad = 0
    with open_publisher(settings) as publish:
        if str(file) == "-" and sys.stdin.isatty():
            typer.echo("Type a post a line; Ctrl-D ends.", err=True)
        try:
            for events, problems in read_events(source, settings):
                sent += len(publish(events))
                bad += len(problems)
                for problem in problems:
                    typer.echo(f"stream-norm: {problem}", err=True)
        finally:
            typer.echo(f"Events sent to {settings.input_topic}: {sent:,}", err=True)
    if bad:
        raise typer.Exit(1)
