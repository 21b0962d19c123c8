"""The `stream-norm` command and its subcommands."""

from typing import Annotated

import typer

from stream_norm.cli.application import make_application
from stream_norm.cli.dead import dead
from stream_norm.cli.demo import demo
from stream_norm.cli.explain import explain
from stream_norm.cli.feed import feed
from stream_norm.cli.ingest import ingest
from stream_norm.cli.lexicon import lexicon
from stream_norm.cli.normalize import EXAMPLES, normalize
from stream_norm.cli.tail import tail
from stream_norm.compilation import UNCOMPILED, is_compiled

app = make_application(
    "stream-norm", "Mask and normalize social posts, from files or from Kafka.", EXAMPLES
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        core = "compiled" if is_compiled() else UNCOMPILED
        typer.echo(f"stream-norm {version('stream-norm')} ({core})")
        raise typer.Exit


@app.callback()
def main(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Takes the options that come before a command."""


app.command(epilog=EXAMPLES)(normalize)
app.command()(explain)
app.command()(feed)
app.command()(tail)
app.command()(demo)
app.add_typer(ingest)
app.add_typer(lexicon)
app.add_typer(dead)
