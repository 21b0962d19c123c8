import re
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from lexicon_builder.cli import app
from stream_norm import Normalizer


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def on_recipe(command, data, *arguments):
    return run(command, data / "recipe.toml", "--data", data, "--cache", data / "cache", *arguments)


def figures(output, name):
    return [float(one) for one in re.search(rf"{name}\D*?((?: +[\d.]+)+)\n", output)[1].split()]


@pytest.fixture(scope="module")
def pack(data):
    result = on_recipe("build", data, "--out", data / "pack")
    assert result.exit_code == 0, result.output
    assert "Training the ranker" in result.stderr
    return data / "pack"


def test_built_pack_normalizes_and_keeps_its_guards(pack):
    text = "Ppl want the pictre tomorow"
    assert Normalizer.load(pack=pack).normalize(text).text == "People want the pictre tomorrow"
    assert "picture" in Normalizer.load(pack=pack, guards=False).normalize(text).text


def test_pack_holds_nothing_that_fewer_than_three_posts_have(pack):
    known = Normalizer.load(pack=pack).pack.vocabulary.words
    assert "tomorow" in known
    assert [word for word in known if re.search("zorblax|secret|private", word)] == []
    assert b"zorblax" not in (pack / "language.kenlm").read_bytes()


def test_evaluate_prints_the_baseline_and_both_settings(pack, data):
    output = run("evaluate", data / "dev.norm", "--pack", pack).stdout
    assert figures(output, "MFR from train.norm")[:3] == [100, 100, 100]
    assert figures(output, "guards off")[0] > 95
    assert figures(output, "guards on")[2] < 90


def test_second_build_reuses_stages_and_reports_a_failed_case(pack, data):
    result = on_recipe("build", data, "--out", data / "other", "--set", 'cases = { we = "they" }')
    assert result.exit_code == 1
    assert "'we' gives 'we', not 'they'" in result.stderr
    assert "Tokenizing" not in result.stderr


def test_a_pack_can_be_built_with_no_gold(pack, data):
    on_recipe("build", data, "--out", data / "bare", "--set", "gold = []", "--set", "cases = {}")
    normalizer = Normalizer.load(pack=data / "bare")
    assert normalizer.normalize("we need the gardeen tomorow").text == "we need the garden tomorrow"


@pytest.mark.parametrize("method", ["bertaglia", "htait"])
def test_mined_file_can_be_scored_as_a_dictionary(pack, data, method):
    pairs = data / f"{method}.tsv"
    assert on_recipe("mine", data, "--method", method, "--out", pairs).exit_code == 0
    assert "tomorow\ttomorrow\t0." in pairs.read_text()
    output = run("evaluate", data / "dev.norm", "--pack", pack, "--dictionary", pairs).stdout
    assert figures(output, pairs.name)[1] == 100


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ('raw = ["nowhere/*.txt"]', "nowhere/*.txt, which matches no file"),
        ('dictionaries = ["xx_XX"]', "the dictionary xx_XX is in none of"),
        ("colour = 1", "colour: Extra inputs are not permitted"),
        ('gold = ["raw.txt"]', "raw.txt, line 1: expected a token, a tab and its gold"),
        ("gold = [", "is not valid TOML"),
    ],
)
def test_bad_recipe_is_refused_with_its_cause(data, change, message):
    result = on_recipe("build", data, "--out", data / "refused", "--set", change)
    assert result.exit_code == 2
    assert message in result.stderr
    assert not (data / "refused").exists()


def test_two_builds_from_scratch_give_the_same_pack(pack, data, tmp_path):
    command = [sys.executable, "-c", "from lexicon_builder.cli import app; app()", "build"]
    places = ["--data", data, "--cache", tmp_path / "cache", "--out", tmp_path / "pack"]
    subprocess.run([*command, data / "recipe.toml", *places], check=True, capture_output=True)
    manifest = (pack / "manifest.json").read_text()
    assert (tmp_path / "pack" / "manifest.json").read_text() == manifest
    assert re.search(r'"recipe".*"list never/never.txt".*"corpus raw.txt"', manifest, re.DOTALL)


def obeying(data, tmp_path, rows):
    (tmp_path / "list.tsv").write_text(rows)
    (tmp_path / "sets.txt").write_text("the they\n")
    changes = f"exceptions = ['{tmp_path}/list.tsv']\nconfusions = ['{tmp_path}/sets.txt']"
    return on_recipe(
        "build", data, "--out", tmp_path / "pack", "--set", f"obey_exceptions = true\n{changes}"
    )


def test_an_obeyed_list_wins_over_the_gold_and_confusions_need_no_gold(data, tmp_path):
    rows = "ppl\tpeople\t\tacronym\ntomorow\ttomorow\n"
    assert obeying(data, tmp_path, rows).exit_code == 0
    result = Normalizer.load(pack=tmp_path / "pack").normalize("ppl want they garden tomorow")
    assert result.text == "people want the garden tomorow"
    assert [edit.category for edit in result.edits] == ["acronym", "confusion"]


def test_an_obeyed_list_must_give_standard_words(data, tmp_path):
    result = obeying(data, tmp_path, "ppl\tpeeple\n")
    assert result.exit_code == 2
    assert "not made of standard words, such as 'ppl' to 'peeple'" in result.stderr
