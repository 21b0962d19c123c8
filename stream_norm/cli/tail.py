"""`stream-norm tail`: watch the output topic."""

import logging
import sys
from typing import Annotated

import typer


def tail(
    from_beginning: Annotated[
        bool, typer.Option("--from-beginning", help="Start at the oldest record, not at the end.")
    ] = False,
    count: Annotated[
        int | None, typer.Option("--count", "-n", min=1, help="Stop after this many records.")
    ] = None,
    dead: Annotated[bool, typer.Option("--dead", help="Watch the dead letters instead.")] = False,
    json: Annotated[
        bool | None,
        typer.Option(
            "--json/--text",
            help="Whole records, or only their text. The default is text on a terminal.",
            show_default=False,
        ),
    ] = None,
) -> None:
    """Print the records of the output topic as they arrive, until Ctrl-C."""
    import asyncio

    from stream_norm.service.clients.display import as_json, as_text
    from stream_norm.service.kafka.reader import open_reader
    from stream_norm.settings import load_settings

    # Failures are reported in one line instead.
    logging.getLogger("aiokafka").setLevel(logging.CRITICAL)
    settings = load_settings()
    topic = settings.dead_letter_topic if dead else settings.output_topic
    render = as_json if json or (json is None and not sys.stdout.isatty()) else as_text

    async def watch() -> None:
        async with open_reader(settings, topic, from_beginning=from_beginning) as records:
            typer.echo(f"Watching {topic}; Ctrl-C ends.", err=True)
            shown = 0
            async for record in records:
                typer.echo(render(record, dead=dead).encode())
                shown += 1
                if shown == count:
                    return

    asyncio.run(watch())
