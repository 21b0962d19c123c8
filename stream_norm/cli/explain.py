"""`stream-norm explain`: each word's candidates, and the path that was chosen."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from stream_norm.errors import SettingsError


def explain(
    text: Annotated[str, typer.Argument(help="One post.")],
    lang: Annotated[
        str | None, typer.Option(help="Its language. Without it, the language is identified.")
    ] = None,
    pack: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Use the pack in this folder.")
    ] = None,
    guards: Annotated[bool | None, typer.Option("--guards/--no-guards", show_default=False)] = None,
    fleet: Annotated[
        bool,
        typer.Option("--fleet", help="Use the lexicon topic's packs, overrides and names too."),
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not a table.")] = False,
) -> None:
    """Show each word's candidates with their methods and scores, and the chosen path.

    Example: stream-norm explain "i want 2 c ur dog"
    """
    import orjson
    from rich.console import Console
    from rich.table import Table

    from stream_norm.feeds.parsing import decode
    from stream_norm.pipeline.normalizers import Normalizers
    from stream_norm.service.clients.display import visible
    from stream_norm.service.monitoring.answers import answer
    from stream_norm.settings import load_settings

    settings = load_settings() if guards is None else load_settings(guards=guards)
    if fleet and pack is not None:
        raise SettingsError("--fleet and --pack each choose the pack; give one of them")
    normalizers = Normalizers(settings, pack)
    if fleet:
        from stream_norm.service.lexicons.serving import fleet_normalizers

        # Failures are reported in one line instead.
        logging.getLogger("aiokafka").setLevel(logging.CRITICAL)
        normalizers.replace(fleet_normalizers(settings))
    text = decode(text.encode(errors="surrogateescape"))
    found = answer(text, lang or normalizers.pack_language, normalizers, settings.default_lang)
    if lang and not found["lexicon"]:
        raise SettingsError(f"--lang {lang} has no pack: use {', '.join(normalizers.languages)}")
    if as_json:
        typer.echo(visible(orjson.dumps(found).decode()))
        return
    table = Table("Token", "", "Candidate", "Method", "Alone", "In context", "Stays", box=None)
    for step in found["steps"]:
        token, result = visible(step["text"]), visible(step["result"])
        if not step["options"]:
            method = "keep" if token == result else step["kind"]
            table.add_row(token, ">", result, method, "", "", step["reason"])
        for option in sorted(step["options"], key=lambda option: -option["posterior"]):
            candidate = ">" * option["chosen"], visible(option["text"]), option["method"]
            scores = f"{option['prior']:.3f}", f"{option['posterior']:.3f}"
            table.add_row(token, *candidate, *scores, step["reason"] if option["chosen"] else "")
            token = ""
    Console(markup=False, emoji=False, highlight=False).print(table)
    typer.echo(f"\nLanguage: {found['lang']}, {found['lang_reason']}")
    typer.echo(f"{found['lexicon'] or 'No pack'}: {visible(found['text'])}")
