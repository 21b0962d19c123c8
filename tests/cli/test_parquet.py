import json
import subprocess
import sys
from datetime import UTC, datetime
from decimal import Decimal

import pandas
import pyarrow as pa
import pytest
from pyarrow import parquet
from typer.testing import CliRunner

from stream_norm.cli.main import app

NOON = datetime(2024, 1, 31, 12, tzinfo=UTC)
TABLE = pa.table(
    {
        "ID": pa.array([2**63, 0, 7], pa.uint64()),
        "text": pa.array(["= thx @bob #GoodNight", None, "vc @bob"], pa.large_string()),
        "lang": pa.array(["en", None, "nl"]).dictionary_encode(),
        "created_at": pa.array([NOON, None, None], pa.timestamp("ns", "Europe/Paris")),
        "price": pa.array([Decimal("1.10"), None, None], pa.decimal128(5, 2)),
        "user": [{"id": 5, "tags": ["a"]}, None, None],
        "note": ["=1", "", None],
    },
    metadata={"made by": "a test"},
)
TEXTS = ["= thanks <user> #GoodNight", None, "vc <user>"]


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    parquet.write_table(TABLE, "in.parquet", row_group_size=2)

    def run(*arguments, status=0, **settings):
        variables = {f"STREAM_NORM_{name.upper()}": value for name, value in settings.items()}
        variables["STREAM_NORM_DEFAULT_LANG"] = "nl"
        result = CliRunner().invoke(app, ["normalize", *arguments], env=variables)
        assert result.exit_code == status, result.stderr or result.exception
        return result

    return run


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_other_columns_and_their_types_are_intact(run, jobs):
    run("in.parquet", "--output", "out.parquet", "--jobs", jobs)
    before, after = parquet.read_table("in.parquet"), parquet.read_table("out.parquet")
    assert after.schema.equals(before.schema, check_metadata=True)
    assert after.drop_columns("text").to_pylist() == before.drop_columns("text").to_pylist()
    assert after["text"].to_pylist() == TEXTS


def test_several_columns_beside_their_originals(run):
    run("in.parquet", "-o", "out.parquet", "--column", "note,text", "--keep-original")
    table = parquet.read_table("out.parquet")
    assert table["text"].equals(parquet.read_table("in.parquet")["text"])
    assert table["text_normalized"].to_pylist() == TEXTS
    assert table["note_normalized"].to_pylist() == ["=1", "", None]


def test_order_holds_across_batches_and_row_groups(run):
    numbers = range(9000)
    table = pa.table({"text": [f"@a {n}" for n in numbers], "pad": [b"x" * 2500] * len(numbers)})
    parquet.write_table(table, "in.parquet")
    run("in.parquet", "-o", "out.parquet", "--lang", "nl")
    assert parquet.read_metadata("out.parquet").num_row_groups > 1
    assert parquet.read_table("out.parquet")["text"].to_pylist() == [f"<user> {n}" for n in numbers]


def test_pandas_gets_its_index_and_types_back(run):
    texts = pandas.Categorical(["@a", "@b"])
    frame = pandas.DataFrame({"text": texts, "n": pandas.array([1, None], "Int8")}, index=[9, 4])
    frame.to_parquet("in.parquet")
    run("in.parquet", "-o", "out.parquet")
    after = pandas.read_parquet("out.parquet")
    assert after["n"].equals(frame["n"])
    assert after["text"].tolist() == ["<user>", "<user>"]


def test_times_of_spark_keep_their_type_and_range(run):
    table = pa.table({"text": ["a"], "until": [datetime(9999, 12, 31)]})
    parquet.write_table(table, "in.parquet", use_deprecated_int96_timestamps=True)
    run("in.parquet", "-o", "out.parquet")
    assert parquet.read_metadata("out.parquet").schema.column(1).physical_type == "INT96"
    assert parquet.read_table("out.parquet", coerce_int96_timestamp_unit="us").equals(table)


def test_table_with_no_rows_keeps_its_columns(run):
    parquet.write_table(TABLE.slice(0, 0), "in.parquet")
    output = parquet.read_table(pa.BufferReader(run("in.parquet").stdout_bytes))
    assert output.equals(parquet.read_table("in.parquet"))


def test_post_that_is_too_long_leaves_an_empty_cell(run):
    result = run("in.parquet", "-o", "out.parquet", status=1, max_characters="10")
    assert "line 1: the post has 21 characters" in result.stderr
    assert parquet.read_table("out.parquet")["text"].to_pylist() == ["", None, "vc <user>"]


def test_rows_give_records(run, tmp_path):
    run("in.parquet", "-o", "out.json", pseudonym_key="key", pass_through="price")
    first, second = json.loads((tmp_path / "out.json").read_text())
    assert (first["id"], first["text"]) == (str(2**63), TEXTS[0])
    assert (first["time"], first["input"]) == ("2024-01-31T12:00:00.000Z", {"price": "1.10"})
    assert ("author" in first, "author" in second, second["lang"]) == (True, False, "nl")


def test_parquet_as_csv_holds_no_formula(run, tmp_path):
    run("in.parquet", "-o", "out.csv")
    assert (tmp_path / "out.csv").read_text().splitlines() == [
        "ID,text,lang,created_at,price,user,note",
        f"{2**63},'{TEXTS[0]},en,2024-01-31 13:00:00.000000000+0100,1.10,"
        '"{""id"":5,""tags"":[""a""]}",\'=1',
        "0,,,,,,",
        "7,vc <user>,nl,,,,",
    ]


def test_csv_as_parquet_keeps_every_cell_as_a_string(run, tmp_path):
    (tmp_path / "in.csv").write_text("A title\nid;text\n007;@bob\n\n8;\n")
    run("in.csv", "-o", "out.parquet", mask_user="@user")
    assert parquet.read_table("out.parquet").to_pydict() == {
        "id": ["007", "8"],
        "text": ["@user", ""],
    }


def test_records_as_a_table(run, tmp_path):
    post = {"id": 1, "text": "@bob #GoedeMorgen", "lang": "nl", "created_at": NOON.timestamp()}
    (tmp_path / "in.json").write_text(json.dumps([post, {"id": 2, "deleted": True}]))
    run("in.json", "-o", "out.parquet", pass_through="id")
    first, second = parquet.read_table("out.parquet").to_pylist()
    assert (first["time"], first["input.id"], first["edits"][0]["to"]) == (NOON, "1", "<user>")
    assert first["hashtags"] == [{"tag": "#GoedeMorgen", "words": "goede morgen"}]
    assert (first["deleted"], second["deleted"], second["text"]) == (False, True, None)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--column", "body"], "name one of these with --column: 'ID', 'text'"),
        (["--column", "id"], "holds uint64, not strings"),
        (["--format", "csv"], "give --format parquet"),
        (["--delimiter", ";"], "needs --format csv"),
    ],
)
def test_wrong_option_is_named(run, tmp_path, options, cause):
    assert cause in run("in.parquet", "-o", "out.parquet", *options, status=2).stderr
    assert not (tmp_path / "out.parquet").exists()


def test_damaged_file_gets_one_message(run, tmp_path):
    path = tmp_path / "in.parquet"
    path.write_bytes(path.read_bytes()[:-20])
    assert "cannot be read as Parquet" in run("in.parquet", "-o", "out.parquet", status=2).stderr


def test_without_pyarrow_only_parquet_is_refused(run, tmp_path):
    code = "import sys; sys.modules['pyarrow'] = None; from stream_norm.cli.main import app; app()"
    command = [sys.executable, "-c", code, "normalize", "--lang", "nl"]
    assert subprocess.check_output(command, input="@bob", text=True) == "<user>\n"
    done = subprocess.run([*command, "in.parquet"], capture_output=True, text=True)
    assert (done.returncode, "stream-norm[parquet]" in done.stderr) == (2, True)
