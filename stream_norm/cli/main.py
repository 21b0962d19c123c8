"""The `stream-norm` command and its subcommands."""

import errno
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from stream_norm.cli.demo import demo
from stream_norm.cli.feed import feed
from stream_norm.cli.normalize import EXAMPLES, normalize
from stream_norm.cli.tail import tail
from stream_norm.errors import StreamNormError


class OneLineErrors(TyperGroup):
    """Reports what a user can put right in one line, without a traceback."""

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except (StreamNormError, OSError) as error:
            # Typer ends quietly when the reader of a pipe has gone.
            if isinstance(error, OSError) and error.errno == errno.EPIPE:
                raise
            typer.echo(f"stream-norm: {error}", err=True)
            raise typer.Exit(2) from error


app = typer.Typer(
    name="stream-norm",
    cls=OneLineErrors,
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog=EXAMPLES,
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"stream-norm {version('stream-norm')}")
        raise typer.Exit


@app.callback()
def main(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Mask and normalize social posts, from files or from Kafka."""


app.command(epilog=EXAMPLES)(normalize)
app.command()(feed)
app.command()(tail)
app.command()(demo)
