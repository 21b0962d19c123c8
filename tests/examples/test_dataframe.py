import runpy
import subprocess
import sys
from pathlib import Path

import pandas
import pytest

from stream_norm import Normalizer

SCRIPT = Path(__file__).parents[2] / "examples" / "dataframe.py"
normalize_column = runpy.run_path(str(SCRIPT))["normalize_column"]


def test_script_shows_posts_and_replacements():
    output = subprocess.check_output([sys.executable, SCRIPT], text=True)
    assert "see you later <user> <emoticon>" in output
    assert ["u", "you", "2"] in [line.split() for line in output.splitlines()]


def test_results_keep_the_index_and_the_missing_values():
    texts = pandas.Series(["thank u @bob", None, "fine", "thank u"], index=[7, 5, 3, 7])
    normalized, edits = normalize_column(texts, Normalizer.load("en"))
    assert normalized.index.equals(texts.index)
    assert normalized.fillna("-").tolist() == ["thank you <user>", "-", "fine", "thank you"]
    assert list(edits["to"].items()) == [(7, "you"), (7, "<user>"), (7, "you")]


@pytest.mark.parametrize("texts", [[], [None], ["fine"]])
def test_no_edits_give_an_empty_table(texts):
    normalized, edits = normalize_column(pandas.Series(texts, dtype=str), Normalizer(None))
    assert len(normalized) == len(texts)
    assert edits.empty
    assert "kind" in edits
