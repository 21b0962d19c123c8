"""`stream-norm explain`: each word's candidates, and the path that was chosen."""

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
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not a table.")] = False,
) -> None:
    """Show each word's candidates with their methods and scores, and the chosen path.

    Example: stream-norm explain "i want 2 c ur dog"
    """
    import orjson
    from rich.console import Console
    from rich.table import Table

    from stream_norm.feeds.parsing import decode
    from stream_norm.languages.choice import decide_language
    from stream_norm.pipeline.normalizers import Normalizers
    from stream_norm.service.clients.display import visible
    from stream_norm.settings import load_settings

    settings = load_settings() if guards is None else load_settings(guards=guards)
    normalizers = Normalizers(settings, pack)
    text = decode(text.encode(errors="surrogateescape"))
    tag = lang or normalizers.pack_language
    language = decide_language(
        text, [tag] if tag else [], normalizers.identifier, settings.default_lang or "en"
    )
    if lang and language not in normalizers.languages:
        raise SettingsError(f"--lang {lang} has no pack: use {', '.join(normalizers.languages)}")
    normalizer = normalizers.for_language(language)
    explanation = normalizer.explain(text)
    if as_json:
        typer.echo(visible(orjson.dumps(explanation.to_record()).decode()))
        return
    table = Table("Token", "", "Candidate", "Method", "Alone", "In context", "Stays", box=None)
    for step in explanation.steps:
        token = visible(step.text)
        if not step.options:
            table.add_row(
                token,
                ">",
                visible(step.result),
                "keep" if token == step.result else step.kind,
                "",
                "",
                step.reason,
            )
        for option in sorted(step.options, key=lambda option: -option.posterior):
            scores = (f"{option.prior:.3f}", f"{option.posterior:.3f}")
            reason = step.reason if option.chosen else ""
            table.add_row(
                token, ">" * option.chosen, visible(option.text), option.method, *scores, reason
            )
            token = ""
    Console(markup=False, emoji=False, highlight=False).print(table)
    typer.echo(f"\n{normalizer.version or f'{language}, no pack'}: {visible(explanation.text)}")
