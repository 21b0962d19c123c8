"""`stream-norm lexicon`: change what every worker serves, through the lexicon topic."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from stream_norm.settings import Settings

lexicon = typer.Typer(
    name="lexicon",
    help="Change the packs, overrides and names of every worker, without a restart.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

LangOption = Annotated[
    str | None, typer.Option(help="The language. The default is default_lang, or else en.")
]
Words = Annotated[list[str], typer.Argument(help="One or more words; quote a phrase.")]


@lexicon.command()
def publish(
    path: Annotated[
        Path, typer.Argument(help="The folder of a pack, or a file of overrides to set.")
    ],
    lang: Annotated[
        str | None, typer.Option(help="The language of a file of overrides; a pack has its own.")
    ] = None,
) -> None:
    """Put a pack, or the overrides in a file, in service."""
    from stream_norm.overrides.file import OVERRIDES_FILE, read_overrides
    from stream_norm.pack.manifest import read_manifest
    from stream_norm.service.errors import LexiconError
    from stream_norm.service.lexicons.fleet import publish_pack

    settings = _settings()
    if path.is_file():
        if lang is None:
            raise LexiconError(f"say which language {path} is for, such as --lang en")
        _set(settings, lang, read_overrides(path))
        return
    if lang is not None and (own := read_manifest(path).lang) != _language(settings, lang):
        raise LexiconError(f"--lang is {lang}, but the pack is for {own}; leave --lang out")
    typer.echo(f"Published {publish_pack(settings, path)}")
    if (path / OVERRIDES_FILE).exists():
        typer.echo(f"{path / OVERRIDES_FILE} is no part of the pack; publish it apart", err=True)


@lexicon.command("set")
def set_override(
    noisy: Annotated[str, typer.Argument(help="The word as people write it; quote a phrase.")],
    standard: Annotated[str, typer.Argument(help="What it becomes; quote a phrase.")],
    lang: LangOption = None,
) -> None:
    """Always replace NOISY with STANDARD."""
    _set(_settings(), lang, {noisy: standard})


@lexicon.command()
def keep(words: Words, lang: LangOption = None) -> None:
    """Never change these words."""
    _set(_settings(), lang, {word: word for word in words})


@lexicon.command()
def unset(words: Words, lang: LangOption = None) -> None:
    """Remove what set or keep said about these words."""
    from stream_norm.service.lexicons.fleet import unset_overrides

    settings = _settings()
    lang = _language(settings, lang)
    unset_overrides(settings, lang, words)
    for word in words:
        typer.echo(f"{lang}: {word} is left to the pack")


@lexicon.command()
def names(
    path: Annotated[Path, typer.Argument(metavar="FILE", help="A name on each line, in UTF-8.")],
) -> None:
    """Replace the fleet's list of names, for all languages. An empty file removes them all."""
    from stream_norm.names.file import read_names
    from stream_norm.service.lexicons.fleet import set_names

    listed = read_names(path)
    added, removed = set_names(_settings(), listed)
    typer.echo(f"Names: {len(listed):,} in service; {added:,} added, {removed:,} removed")


@lexicon.command()
def rollback(lang: LangOption = None) -> None:
    """Withdraw the newest published pack. Overrides stay."""
    from stream_norm.service.lexicons.fleet import roll_back

    settings = _settings()
    withdrawn, restored = roll_back(settings, _language(settings, lang))
    typer.echo(f"Withdrew {withdrawn}; workers go back to {restored or 'their own pack'}")


@lexicon.command("list")
def list_fleet(
    json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Show the published packs, overrides and names, and the version that each worker runs."""
    import orjson

    from stream_norm.service.clients.display import visible
    from stream_norm.service.lexicons.fleet import read_state
    from stream_norm.service.lexicons.listing import as_fields, as_lines

    state = read_state(_settings())
    typer.echo(orjson.dumps(as_fields(state)) if json else "\n".join(map(visible, as_lines(state))))


@lexicon.command()
def diff(
    first: Annotated[
        str | None, typer.Argument(help="A folder, a version, current, previous or local.")
    ] = None,
    second: Annotated[str | None, typer.Argument(help="Likewise.")] = None,
    lang: LangOption = None,
) -> None:
    """Show the words that differ between two packs.

    With one pack, compare the current one with it. With none, show what the last publish changed.
    """
    import tempfile

    from stream_norm.pack.manifest import read_manifest
    from stream_norm.service.lexicons.comparison import compare, find_pack

    settings = _settings()
    names = [name for name in (first, second) if name is not None]
    folders = [Path(name) for name in names if Path(name).is_dir()]
    if lang is None and folders:
        lang = read_manifest(folders[0]).lang
    lang = _language(settings, lang)
    with tempfile.TemporaryDirectory() as scratch:
        old, new = (
            find_pack(settings, lang, name, Path(scratch))
            for name in ["previous", "current", *names][-2:]
        )
        typer.echo("\n".join(compare(old, new)))


def _settings() -> "Settings":
    from stream_norm.settings import load_settings

    # Failures are reported in one line instead.
    logging.getLogger("aiokafka").setLevel(logging.CRITICAL)
    return load_settings()


def _language(settings: "Settings", tag: str | None) -> str:
    from stream_norm.languages.tags import language_code

    return (settings.default_lang or "en") if tag is None else language_code(tag) or tag


def _set(settings: "Settings", tag: str | None, pairs: Mapping[str, str]) -> None:
    from stream_norm.errors import SettingsError
    from stream_norm.languages.tags import language_code
    from stream_norm.pipeline.local_lexicons import pack_folders
    from stream_norm.service.lexicons.fleet import set_overrides
    from stream_norm.service.lexicons.listing import describe_override

    lang = _language(settings, tag)
    if language_code(lang) is None and lang not in pack_folders(settings.lexicon_dir):
        raise SettingsError(f"--lang cannot be {tag!r}; write a language code, such as en")
    for noisy, standard in set_overrides(settings, lang, pairs).items():
        typer.echo(f"{lang}: {describe_override(noisy, standard)}")
