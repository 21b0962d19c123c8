import os
import uuid
from pathlib import Path

import pytest
from typer.testing import CliRunner

from lexicon_builder.cli import app
from stream_norm import Normalizer
from stream_norm.service.lexicons import fleet
from stream_norm.settings import load_settings
from tests.refresh.feed import NOISY, events, posts_with, write_events

CORRECTIONS = """post\tcorrected
we found the root cause\twe found the root cause
the root cause is unknown\tthe root cause is unknown
late cause i overslept\tlate because i overslept
the mgr zqd my tkt @secret\tthe manager closed my ticket <user>
send a pr for it\tsend a pull request for it
our pr team is on it\tour pr team is on it
the chickne build failed\tthe chickne build failed
off to zqy\toff to New York
zq one is here\tzqone is here
"""


@pytest.fixture(autouse=True)
def clean_surroundings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in [name for name in os.environ if name.startswith("STREAM_NORM_")]:
        monkeypatch.delenv(variable)


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def adapt(table, *arguments):
    Path("corrections.tsv").write_text(table)
    return run("adapt", "corrections.tsv", "--lang", "en", "--out", "next", *arguments)


def test_it_learns_words_senses_and_what_to_leave():
    result = adapt(CORRECTIONS)
    assert (result.exit_code, "Gate: Passed" in result.output) == (0, True), result.output
    adapted = Normalizer.load(pack="next")
    for post, expected in [
        ("who zqd this tkt", "who closed this ticket"),
        ("find the root cause first", "find the root cause first"),
        ("left cause i was tired", "left because i was tired"),
        ("open a pr for that", "open a pull request for that"),
        ("ask the pr team", "ask the pr team"),
        ("i like chickne", "i like chickne"),
        ("zq one loves zqy", "zqone loves New York"),
        ("thx ppl", "thanks people"),
    ]:
        assert adapted.normalize(post).text == expected
    assert adapted.normalize("zqd").edits[0].method == "adapt"
    assert "secret" not in Path("next.html").read_text()


def test_later_refreshes_and_adaptations_keep_what_it_taught(tmp_path):
    adapt(f"{NOISY}\t{NOISY}\nzqd\tclosed\n")
    adapt("zqe\topened\n", "--pack", "next")
    posts = write_events(tmp_path / "posts.jsonl", events(posts_with(NOISY) + posts_with("tmrroq")))
    result = run("refresh", posts, "--pack", "next", "--out", "next", "--max-shift", 50)
    assert "1 added" in result.output
    text = Normalizer.load(pack="next").normalize(f"zqd zqe {NOISY} , see you tmrroq").text
    assert text == f"closed opened {NOISY} , see you tomorrow"


def test_what_the_guards_or_the_lists_forbid_is_reported_and_not_learned(monkeypatch):
    Path("names.txt").write_text("Zqname\n")
    monkeypatch.setenv("STREAM_NORM_LEXICON_DIR", ".")
    result = adapt("zqx\tfuck\nzqname\tword\n")
    assert "Not learned: 2" in result.output
    assert "Passed, with nothing to change" in result.output
    for reason in ("forbidden by the guards", "a listed name has the last word"):
        assert reason in Path("next.html").read_text()


def test_a_pack_that_fails_the_gate_is_not_written():
    Path("gold.norm").write_text("zqd\tzqd\n")
    result = adapt("zqd\tclosed\nu\tbanana\n", "--gold", "gold.norm")
    assert (result.exit_code, Path("next").exists()) == (1, False)
    assert "Gold gold.norm (" in result.output
    assert "Regression cases (" in result.output


def test_a_table_that_is_not_filled_in_is_refused():
    result = adapt("word,corrected\nzqd,\n")
    assert (result.exit_code, "holds no corrections" in result.output) == (2, True)


@pytest.mark.any_broker
def test_it_starts_from_the_fleets_pack(broker, monkeypatch):
    monkeypatch.setenv("STREAM_NORM_BROKER", broker)
    monkeypatch.setenv("STREAM_NORM_LEXICON_TOPIC", uuid.uuid4().hex)
    published = adapt("zqd\tclosed\n", "--publish").output.split()[-1]
    assert fleet.read_state(load_settings()).releases()["en"][0].version == published
    assert f"for {published}" in adapt("zqe\topened\n").output
    assert Normalizer.load(pack="next").normalize("zqd zqe").text == "closed opened"
