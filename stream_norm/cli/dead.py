"""`stream-norm dead`: list and replay dead letters."""

import logging
from typing import Annotated, Any

import typer

from stream_norm.cli.application import make_application

dead = make_application("dead", "List and replay dead letters.")

EverythingOption = Annotated[
    bool, typer.Option("--all", help="Include those that an earlier replay has gone through.")
]


@dead.callback()
def silence_aiokafka() -> None:
    """Failures are reported in one line instead."""
    logging.getLogger("aiokafka").setLevel(logging.CRITICAL)


@dead.command("list")
def list_(everything: EverythingOption = False) -> None:
    """Print the dead letters that await a replay, as JSON lines. They hold unmasked posts."""
    import asyncio

    from stream_norm.service.clients.dead_letters import list_letters
    from stream_norm.service.clients.display import as_listing
    from stream_norm.settings import load_settings

    def show(letter: Any) -> None:
        typer.echo(as_listing(letter).encode())

    asyncio.run(list_letters(load_settings(), show, everything=everything))


@dead.command()
def replay(everything: EverythingOption = False) -> None:
    """Put the dead letters back on the input topic, once their cause is mended.

    One that cannot be put back is reported, the rest are sent, and the exit status is 1.
    """
    import asyncio

    from stream_norm.service.clients.dead_letters import replay_letters
    from stream_norm.settings import load_settings

    passed_over = 0

    def pass_over(letter: Any, cause: str) -> None:
        nonlocal passed_over
        passed_over += 1
        place = f"{letter.topic}, partition {letter.partition}, offset {letter.offset}"
        typer.echo(f"stream-norm: {place} is not replayed: {cause}", err=True)

    settings = load_settings()
    count = asyncio.run(replay_letters(settings, pass_over, everything=everything))
    typer.echo(f"Dead letters put back on {settings.input_topic}: {count:,}", err=True)
    if passed_over:
        raise typer.Exit(1)
