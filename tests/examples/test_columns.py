"""`normalize_column`, and the examples that call it."""

import runpy
import subprocess
import sys
from pathlib import Path

import duckdb
import pandas
import polars
import pyarrow as pa
import pytest

from stream_norm import Normalizer
from stream_norm.errors import BadInputError

EXAMPLES = Path(__file__).parents[2] / "examples"
POSTS = ["thank u @bob #GoodNight", None, ""]
TEXTS = ["thank you <user> #GoodNight", None, ""]


@pytest.fixture(scope="module")
def normalizer():
    return Normalizer.load("en")


@pytest.mark.parametrize(
    "column",
    [
        pa.array(["cut off", *POSTS]).slice(1),
        pa.array(POSTS).dictionary_encode(),
        pa.chunked_array([POSTS[:1], [], POSTS[1:]], pa.large_string()),
        pandas.Series(POSTS, index=[3, 2, 1]),
        pandas.Series(POSTS, dtype=object),
        polars.Series(POSTS),
        POSTS,
    ],
    ids=type,
)
def test_any_column_of_strings_is_normalized(normalizer, column):
    result = normalizer.normalize_column(column)
    assert result.to_pylist() == TEXTS
    assert isinstance(result, pa.Array) == isinstance(column, pa.Array)


@pytest.mark.parametrize("column", [pa.array([], pa.string()), pa.nulls(2)])
def test_column_with_no_texts_gives_strings(normalizer, column):
    assert normalizer.normalize_column(column).equals(column.cast(pa.string()))


def test_details_are_those_of_a_record(normalizer):
    first, missing, empty = normalizer.normalize_column(pa.array(POSTS), detailed=True).to_pylist()
    assert [(edit["from"], edit["to"]) for edit in first["edits"]] == [
        ("u", "you"),
        (None, "<user>"),
    ]
    assert first["hashtags"] == [{"tag": "#GoodNight", "words": "good night"}]
    assert (missing, empty) == (None, {"text": "", "edits": [], "hashtags": []})


def test_bad_column_or_row_is_named():
    normalizer = Normalizer(None, max_characters=3)
    with pytest.raises(BadInputError, match="holds int64"):
        normalizer.normalize_column(pa.array([1]))
    with pytest.raises(BadInputError, match="row 9001: the post has 4 characters"):
        normalizer.normalize_column(pa.array([None] * 9000 + ["long"]))


def test_duckdb(normalizer):
    database, posts = duckdb.connect(), pa.table({"text": POSTS})
    database.register("posts", posts)
    database.create_function(
        "clean", lambda texts: normalizer.normalize_column(texts), ["TEXT"], "TEXT", type="arrow"
    )
    assert database.sql("select clean(text) from posts").fetchall() == [(one,) for one in TEXTS]


def test_polars(normalizer):
    example = runpy.run_path(str(EXAMPLES / "polars_hashtags.py"))
    posts = polars.LazyFrame({"text": [*POSTS, "#GoodNight #good_night", "#cats"]})
    table = example["normalized"](posts, normalizer)
    assert table.collect()["text"].to_list()[:3] == TEXTS
    assert example["top_hashtags"](table).collect().rows() == [("good night", 2), ("cats", 1)]


def test_polars_script_reads_the_sample():
    output = subprocess.check_output([sys.executable, EXAMPLES / "polars_hashtags.py"], text=True)
    assert "see you later <user> <emoticon>" in output
