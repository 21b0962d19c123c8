"""`stream-norm demo`: the real worker on an embedded broker, with posts before and after."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Final

import typer

from stream_norm.cli.feed import ColumnOption, EncodingOption, FormatOption, LangOption
from stream_norm.cli.ingest import Network, open_stream
from stream_norm.errors import BadInputError, SettingsError

if TYPE_CHECKING:
    from stream_norm.service.clients.demo_run import Outcome
    from stream_norm.service.clients.file_events import EventFile
    from stream_norm.service.clients.publisher import Event
    from stream_norm.settings import Settings

SAMPLE_POSTS: Final = Path(__file__).with_name("sample_posts.jsonl")
# The embedded broker keeps about 5 MB a partition, and output is larger than input.
_MOST_BYTES: Final = 500_000


def demo(
    file: Annotated[
        Path | None, typer.Argument(help="Your own posts, as for feed, instead of the samples.")
    ] = None,
    file_format: FormatOption = None,
    lang: LangOption = None,
    column: ColumnOption = None,
    encoding: EncodingOption = "utf-8",
    limit: Annotated[int, typer.Option(min=1, max=5000, help="The most posts to show.")] = 100,
    live: Annotated[
        Network | None,
        typer.Option(help="Show this network's posts as they are written. It needs no broker."),
    ] = None,
    url: Annotated[str | None, typer.Option(help="The server for --live, as for ingest.")] = None,
) -> None:
    """Show posts before and after: through the real worker on an embedded broker, or live."""
    if live is not None:
        if file or file_format or lang or column:
            raise SettingsError("--live takes no file, --format, --lang or --column")
        return _show_live(live, url, limit)
    if url is not None:
        raise SettingsError("--url needs --live")

    from stream_norm.service.clients.demo_run import run_demo
    from stream_norm.service.clients.file_events import EventFile
    from stream_norm.settings import load_settings

    settings = load_settings()
    source = EventFile(file or SAMPLE_POSTS, file_format, lang, column, encoding)
    events = _first_events(source, settings, limit)
    if not events:
        raise BadInputError(f"there are no posts in {source.path}")
    typer.echo("Starting an embedded broker and `faust -A stream_norm worker`...\n", err=True)
    return _show(run_demo(events, settings), settings)


def _show_live(network: Network, url: str | None, limit: int) -> None:
    import asyncio

    from stream_norm.pipeline.pipeline import Pipeline
    from stream_norm.service.ingest.preview import preview
    from stream_norm.settings import load_settings

    settings = load_settings()
    stream, pipeline = open_stream(network, url, settings), Pipeline(settings)
    typer.echo(f"The next {limit:,} posts from {stream.url.host}, unfiltered...\n", err=True)

    async def show() -> None:
        async for before, after in preview(stream, pipeline, limit):
            _show_post([before], [after])

    asyncio.run(show())
    typer.echo(f"`stream-norm ingest {network}` puts this stream on Kafka.", err=True)


def _show_post(before: list[str], after: list[str]) -> None:
    from stream_norm.service.clients.display import visible

    for text in before:
        typer.secho(f"before  {visible(text)}", dim=True)
    for text in after:
        typer.secho(f"after   {visible(text)}", bold=True)
    typer.echo()


def _first_events(source: "EventFile", settings: "Settings", limit: int) -> list["Event"]:
    from stream_norm.service.clients.file_events import read_events

    taken: list[Event] = []
    size = 0
    for events, problems in read_events(source, settings):
        for problem in problems:
            typer.echo(f"stream-norm: {problem}", err=True)
        for event in events:
            size += len(event.value)
            if taken and (len(taken) == limit or size > _MOST_BYTES):
                typer.echo(f"Taking the first {len(taken):,}; `normalize` has no limit.", err=True)
                return taken
            taken.append(event)
    return taken


def _show(outcomes: list["Outcome"], settings: "Settings") -> None:
    from stream_norm.feeds.items import FeedPost
    from stream_norm.pipeline.pipeline import Pipeline
    from stream_norm.service.clients.display import as_text

    pipeline = Pipeline(settings)
    for event, records in outcomes:
        try:
            texts = [item.text for item in pipeline.read(event.value) if isinstance(item, FeedPost)]
        except BadInputError:
            texts = []
        results = [as_text(one, dead=one.topic == settings.dead_letter_topic) for one in records]
        _show_post(texts or [event.value.decode()], results or ["[skipped: it holds no post]"])
    topics = [record.topic for outcome in outcomes for record in outcome.records]
    typer.echo(
        f"{settings.input_topic}: {len(outcomes):,} in; "
        f"{settings.output_topic}: {topics.count(settings.output_topic):,} out; "
        f"{settings.dead_letter_topic}: {topics.count(settings.dead_letter_topic):,}"
    )
