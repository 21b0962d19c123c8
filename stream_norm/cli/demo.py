"""`stream-norm demo`: the real worker on an embedded broker, with posts before and after."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Final

import typer

from stream_norm.cli.feed import ColumnOption, EncodingOption, FormatOption, LangOption
from stream_norm.errors import BadInputError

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
    limit: Annotated[int, typer.Option(min=1, max=5000, help="The most posts to send.")] = 100,
) -> None:
    """Send posts through the real worker on an embedded broker, and show them before and after."""
    from stream_norm.service.clients.demo_run import run_demo
    from stream_norm.service.clients.file_events import EventFile
    from stream_norm.settings import load_settings

    settings = load_settings()
    source = EventFile(file or SAMPLE_POSTS, file_format, lang, column, encoding)
    events = _first_events(source, settings, limit)
    if not events:
        raise BadInputError(f"there are no posts in {source.path}")
    typer.echo("Starting an embedded broker and `faust -A stream_norm worker`...\n", err=True)
    _show(run_demo(events, settings), settings)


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
    from stream_norm.service.clients.display import as_text, visible

    pipeline = Pipeline(settings)
    for event, records in outcomes:
        try:
            texts = [item.text for item in pipeline.read(event.value) if isinstance(item, FeedPost)]
        except BadInputError:
            texts = []
        for text in texts or [event.value.decode()]:
            typer.secho(f"before  {visible(text)}", dim=True)
        results = [as_text(one, dead=one.topic == settings.dead_letter_topic) for one in records]
        for result in results or ["[skipped: it holds no post]"]:
            typer.secho(f"after   {result}", bold=True)
        typer.echo()
    topics = [record.topic for outcome in outcomes for record in outcome.records]
    typer.echo(
        f"{settings.input_topic}: {len(outcomes):,} in; "
        f"{settings.output_topic}: {topics.count(settings.output_topic):,} out; "
        f"{settings.dead_letter_topic}: {topics.count(settings.dead_letter_topic):,}"
    )
