"""Exports as tools write them, and --output. The files in files/ are model-written."""

import bz2
import csv
import gzip
import io
import json
import lzma
import tarfile
import zipfile
from pathlib import Path
from random import Random

import pytest
from backports import zstd
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from stream_norm.cli.main import app

FILES = Path(__file__).with_name("files")
EVENTS = [{"id": str(number), "text": f"@a {number}", "lang": "nl"} for number in range(3)]
LINES = "".join(f"{json.dumps(event)}\n" for event in EVENTS)
TEXTS = ["<user> 0", "<user> 1", "<user> 2"]


def normalize(path, *options, **settings):
    variables = {f"STREAM_NORM_{name.upper()}": value for name, value in settings.items()}
    return CliRunner().invoke(app, ["normalize", *map(str, (path, *options))], env=variables)


@pytest.fixture
def run(tmp_path):
    def run(name, content, *options, **settings):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return normalize(tmp_path / name, *options, default_lang="nl", **settings)

    return run


def texts(result):
    return [json.loads(line).get("text") for line in result.stdout_bytes.splitlines()]


def assert_refused(result, cause):
    [message] = result.stderr.splitlines()
    assert cause in message
    assert "cp1252" not in message
    assert (result.stdout, result.exit_code) == ("", 2)


def test_written_line_breaks_hide_nothing():
    result = normalize(FILES / "twarc2.csv")
    assert [row["text"] for row in csv.DictReader(io.StringIO(result.stdout))] == [
        r"Que dia lindo\n\n#praia",
        r"Olha isso\n<user>\n<url>",
        r"So tired\nthanks for asking\n\n<user>",
        r"Guten Morgen\n\n#kaffee",
        r"Write to us:\n<email>",
        r"Credits:\n<user>",
        r"Guests:\n<user>\n<user>",
    ]


def test_short_row_is_bad():
    result = normalize(FILES / "unquoted-line-break.csv")
    assert (result.stdout, result.exit_code) == ("id,text,likes\n", 1)
    assert "line 2:" in result.stderr
    assert "line 3:" in result.stderr


@pytest.mark.parametrize(
    "table",
    ["id,text,n\nx,een\n@bob ja, zo,1\n2,twee,1\n", "id,text\n1,een\n@bob ja, zo\n2,twee\n"],
)
def test_rest_of_a_post_does_not_pass_for_a_row(run, table):
    result = run("posts.csv", table)
    assert "@bob" not in result.stdout
    assert "\n2,twee" in result.stdout
    assert "line 3: this looks like the rest" in result.stderr


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("no-header.csv", "no header"),
        ("excel-utf16.txt", "--encoding utf-16"),
        ("utf16-no-mark.txt", "--encoding utf-16le"),
        ("discord.json", "--column"),
    ],
)
def test_file_gets_one_message(name, cause):
    assert_refused(normalize(FILES / name), cause)


@pytest.mark.parametrize("table", ["1,text\n2,@bob\n", "a,hoi\nb,text\n", "hoi @bob\ntext\nja\n"])
def test_post_that_says_text_is_no_header(run, table):
    assert_refused(run("posts.csv", table), "no header")


def test_title_above_the_header_is_masked(run):
    result = run("posts.csv", "Posts of @bob :),\nid,text\n1,hoi\n")
    assert result.stdout == "Posts of <user> :),\nid,text\n1,hoi\n"


@pytest.mark.parametrize(
    ("name", "options", "output"),
    [
        ("excel-sep-tilde.csv", (), "sep=~\r\nid~text\r\n1~thanks <user>\r\n"),
        ("utf16-no-mark.txt", ("--encoding", "utf-16le"), "thanks <user> <url>\n"),
        (
            "excel-utf16.txt",
            ("--encoding", "utf-16", "--format", "csv"),
            "id\ttext\r\n1\tSchöne Grüße <user>\r\n",
        ),
    ],
)
def test_table_or_text_is_read(name, options, output):
    assert normalize(FILES / name, *options).stdout_bytes.decode() == output


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("pushshift.ndjson.zst", (), ["> quoted\n\nthanks <user> \u200b", None]),
        ("x-archive-tweets.js", (), ["thanks <user> <url>"]),
        ("discord.json", ("--column", "content"), ["thanks <user>"]),
        (
            "telegram-messages.jsonl",
            (),
            ["thanks for coming to the party", "thanks <user> for coming"],
        ),
    ],
)
def test_export_gives_records(name, options, expected):
    result = normalize(FILES / name, *options)
    assert (texts(result), result.exit_code) == (expected, 0)


@pytest.mark.parametrize("library", [gzip, bz2, lzma, zstd])
def test_compressed_events_are_read_with_no_suffix_to_go_by(run, library):
    assert texts(run("RC_2023-01", library.compress(LINES.encode()))) == TEXTS
    cut = run("RC_2023-01", library.compress(LINES.encode())[:-5])
    assert "cannot read the rest" in cut.stderr
    assert cut.exit_code == 2


def test_format_overrules_the_suffix_and_the_first_line(run):
    assert run("posts.csv", LINES, "--format", "text").stdout == LINES.replace("@a", "<user>")


@pytest.mark.parametrize(
    ("name", "output", "start"),
    [
        ("posts.csv", "out.csv", '{"schema"'),
        ("posts", "out.txt", '{"schema"'),
        ("posts", "out.csv", "id,lang,"),
    ],
)
def test_format_overrules_only_a_suffix_that_says_nothing(run, tmp_path, name, output, start):
    run(name, LINES, "--format", "jsonl", "--output", tmp_path / output)
    assert (tmp_path / output).read_text().startswith(start)


def archive(opener):
    content = io.BytesIO()
    opener(content)
    return content.getvalue()


def write_zip(content):
    with zipfile.ZipFile(content, "w") as file:
        file.writestr("posts.txt", "@bob")


def write_tar(content):
    with tarfile.open(fileobj=content, mode="w:gz") as file:
        file.addfile(tarfile.TarInfo("posts.txt"))


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (archive(write_zip), (), "Excel"),
        (archive(write_tar), (), "tar archive"),
        (b"PAR1\x15\x04\x15", (), "Parquet"),
        (Random(0).randbytes(5000), (), "binary"),
        ("شكرا @bob\n".encode("utf-16be"), (), "--encoding utf-16be"),
        ("hoi @bob\n".encode("utf-16"), ("--encoding", "cp1252"), "--encoding utf-16"),
        ("hoi @bob\n".encode("utf-16le"), ("--encoding", "utf-16"), "--encoding utf-16le"),
        (b"hoi @bob\n", ("--encoding", "utf-16"), "not utf-16"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_file_that_is_not_such_text_is_named(run, content, options, cause):
    assert_refused(run("posts", content, *options), cause)


def test_utf16_after_utf8_is_a_bad_line(run):
    result = run("posts", b"hoi\n" * 50 + "ja @bob".encode("utf-16le"))
    assert (result.stdout, result.exit_code) == ("hoi\n" * 50 + "\n", 1)


TAGGED = [event | {"entities": {"hashtags": [{"text": "tag"}]}} for event in EVENTS]
DOCUMENTS = [
    TAGGED,
    [TAGGED[:1], TAGGED[1:]],
    {"users": [{"id": 1}], "reviews": TAGGED, "count": float("nan")},
    {"data": TAGGED, "includes": {"tweets": [{"id": "9", "text": "quoted"}]}},
    {"chats": {"list": [{"messages": TAGGED[:2]}, {"messages": []}, {"messages": TAGGED[2:]}]}},
    {"note": '"\\' * 500, "data": {"posts": TAGGED}},
    ["@a 0", "@a 1", "@a 2"],
]


@settings(
    derandomize=True,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.sampled_from(DOCUMENTS), st.sampled_from([None, 1]), st.integers(260, 1500))
def test_document_gives_its_posts_however_large_it_is(run, document, indent, limit):
    result = run("posts.json", json.dumps(document, indent=indent), max_record_bytes=str(limit))
    assert (texts(result), result.exit_code) == (TEXTS, 0)


def test_document_is_read_across_many_reads(run):
    events = [{"id": number, "text": "é" * 99, "lang": "nl"} for number in range(3000)]
    result = run("posts.json", json.dumps(events, indent=1), max_record_bytes="1000")
    assert [json.loads(one)["id"] for one in result.stdout.splitlines()] == [*map(str, range(3000))]


def test_bad_item_of_a_document_costs_only_itself(run):
    items = [{"id": 7}, EVENTS[0], {"text": "a" * 300}, {"text": "half \ud83d\u2026"}]
    result = run(
        "posts.json", "[\n" + ",\n".join(map(json.dumps, items)) + "]", max_record_bytes="99"
    )
    assert (texts(result), result.exit_code) == (["<user> 0", "half \ufffd…"], 1)
    assert "line 2: the event has no 'text'" in result.stderr
    assert "line 4: longer than max_record_bytes" in result.stderr


@pytest.mark.parametrize(("end", "cause"), [("", "ends too soon"), (", oops]", "is not valid")])
def test_damaged_document_gives_what_it_has_and_fails(run, end, cause):
    result = run("posts.json", json.dumps(EVENTS)[:-1] + end)
    assert (texts(result), result.exit_code) == (TEXTS, 2)
    assert f"line 1: the JSON {cause}" in result.stderr


@pytest.mark.parametrize("document", ["", "[]", '{"name": "chat", "messages": [ ]}'])
def test_empty_document_is_no_mistake(run, document):
    result = run("posts.json", document)
    assert (result.output, result.exit_code) == ("", 0)


def test_document_that_is_nested_too_deeply_is_refused(run):
    assert_refused(run("posts.json", "[" * 100_000), "nested too deeply")


def test_bad_line_of_events_called_json_costs_only_itself(run):
    result = run("posts.json", LINES.replace("\n", "\n{oops\n", 1))
    assert (texts(result), result.exit_code) == (TEXTS, 1)


def test_private_posts_are_counted(run):
    status = {"account": {}, "content": "geheim", "visibility": "direct"}
    result = run("posts.jsonl", f"{json.dumps(status)}\n{json.dumps([status, *EVENTS])}\n")
    assert texts(result) == TEXTS
    assert result.stderr == "stream-norm: posts skipped because they are private: 2\n"


@pytest.mark.parametrize("columns", [("--column", "b", "--column", "a"), ("--column", "a,b")])
def test_several_columns(run, columns):
    table = "a,by,b\n@x een,@y,-@z\n,@y,@z\n"
    assert run("posts.csv", table, *columns).stdout == "a,by,b\n<user> een,@y,-<user>\n,@y,<user>\n"
    assert run("posts.csv", table, *columns, "--keep-original").stdout == (
        "a,a_normalized,by,b,b_normalized\n@x een,<user> een,@y,-@z,'-<user>\n,,@y,@z,<user>\n"
    )


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("posts.jsonl", LINES),
        ("posts.csv", "text\n@a 0\n@a 1\n@a 2"),
        ("posts", "@a 0\n@a 1\n@a 2"),
    ],
)
def test_suffix_of_the_output_decides_its_format(run, tmp_path, name, content):
    def written(output):
        result = run(name, content, "--output", tmp_path / output)
        assert (result.output, result.exit_code) == ("", 0)
        return (tmp_path / output).read_bytes()

    assert written("out.txt").decode().splitlines() == TEXTS
    assert [record["text"] for record in json.loads(written("out.json"))] == TEXTS
    lines = zstd.decompress(written("out.jsonl.zst")).splitlines()
    assert [json.loads(line)["text"] for line in lines] == TEXTS
    rows = csv.DictReader(io.StringIO(written("out.csv").decode()))
    assert [row["text"] for row in rows] == TEXTS


def test_table_of_records_holds_no_formula(run, tmp_path):
    events = '{"id": "1", "text": "=1+1", "n": -2}\n{"id": "2", "deleted": true}\n'
    run("posts.jsonl", events, "--output", tmp_path / "out.csv", pass_through="n")
    assert (tmp_path / "out.csv").read_text() == (
        "id,lang,created_at,time,author,text,hashtags,deleted,n\n1,nl,,,,'=1+1,,,-2\n2,,,,,,,true,\n"
    )


def test_failed_run_leaves_the_old_output(run, tmp_path):
    (tmp_path / "out.csv").write_text("old")
    assert_refused(run("posts.csv", "1,a\n", "--output", tmp_path / "out.csv"), "no header")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out.csv", "posts.csv"]
    assert (tmp_path / "out.csv").read_text() == "old"


@pytest.mark.parametrize(
    ("output", "cause"),
    [("posts.csv", "is the input"), ("out.xlsx", "use .txt"), ("no/out.csv", "cannot write")],
)
def test_output_that_cannot_be_written_is_refused(run, tmp_path, output, cause):
    assert_refused(run("posts.csv", "text\na\n", "--output", tmp_path / output), cause)
