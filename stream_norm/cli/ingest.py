"""`stream-norm ingest`: put a network's live stream on the input topic."""

import logging
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Final

import typer

from stream_norm.cli.application import make_application
from stream_norm.errors import SettingsError

if TYPE_CHECKING:
    from stream_norm.service.ingest.connection import Stream
    from stream_norm.settings import Settings

JETSTREAM: Final = "wss://jetstream1.us-east.bsky.network/subscribe"

ingest = make_application("ingest", "Put a network's live stream on the input topic.")


class Network(StrEnum):
    BLUESKY = "bluesky"
    MASTODON = "mastodon"


@ingest.command()
def bluesky(
    url: Annotated[
        str, typer.Option(help="A Jetstream server. A path under /xrpc/ is its second protocol.")
    ] = JETSTREAM,
) -> None:
    """Follow every public post and delete on Bluesky, from where the last run ended."""
    _run(Network.BLUESKY, url)


@ingest.command()
def mastodon(
    url: Annotated[str, typer.Option(help="The server, such as https://mastodon.example.")],
    tag: Annotated[str | None, typer.Option(help="Only the posts with this hashtag.")] = None,
    local: Annotated[bool, typer.Option("--local", help="Only the server's own users.")] = False,
) -> None:
    """Follow a Mastodon server's public posts and deletes.

    Most servers want an account's token: set STREAM_NORM_MASTODON_TOKEN.
    """
    _run(Network.MASTODON, url, tag, local=local)


def open_stream(
    network: Network,
    url: str | None,
    settings: "Settings",
    tag: str | None = None,
    *,
    local: bool = False,
) -> "Stream":
    from stream_norm.service.ingest.bluesky import Jetstream
    from stream_norm.service.ingest.mastodon import Timeline
    from stream_norm.service.kafka.security import read_secret

    if settings.input_format != "json":
        raise SettingsError("a live stream's events are JSON, but input_format is text")
    if network is Network.BLUESKY:
        return Jetstream(JETSTREAM if url is None else url)
    if url is None:
        raise SettingsError("name the Mastodon server with --url")
    return Timeline(url, read_secret(settings, "mastodon_token"), tag, local=local)


def _run(network: Network, url: str, tag: str | None = None, *, local: bool = False) -> None:
    import asyncio

    from stream_norm.service.ingest.run import run_ingest
    from stream_norm.service.monitoring.logs import configure_logs
    from stream_norm.settings import load_settings

    settings = load_settings()
    stream = open_stream(network, url, settings, tag, local=local)
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    configure_logs(logging.getLogger(), logging.WARNING, as_json=settings.log_format == "json")
    # Failures are reported in one line instead.
    logging.getLogger("aiokafka").setLevel(logging.CRITICAL)
    asyncio.run(run_ingest(stream, settings))
