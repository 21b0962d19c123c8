import json

from typer.testing import CliRunner

from stream_norm.cli.main import app


def explain(*arguments):
    return CliRunner().invoke(app, ["explain", *arguments])


def test_table_shows_candidates_and_leaves_markup_as_text():
    output = explain("[bold] i love ur dog\x1b[2J").stdout
    assert ["ur", ">", "your", "lexicon"] in [line.split()[:4] for line in output.splitlines()]
    assert "you're" in output
    assert output.endswith(": [bold] i love your dog\\u001b[2J\n")


def test_json_follows_the_given_language():
    assert json.loads(explain("vc", "--lang", "pt-BR", "--json").stdout)["text"] == "você"


def test_language_without_a_pack_is_refused():
    result = explain("hola", "--lang", "es")
    assert result.exit_code == 2
    assert "--lang es has no pack" in result.stderr
