"""What the project's commands have in common."""

import errno
from typing import Any

import typer
from typer.core import TyperGroup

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
            typer.echo(f"{self.name}: {error}", err=True)
            raise typer.Exit(2) from error


def make_application(name: str, summary: str, epilog: str | None = None) -> typer.Typer:
    return typer.Typer(
        name=name,
        help=summary,
        cls=OneLineErrors,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
        epilog=epilog,
    )
