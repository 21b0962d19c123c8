import csv
import gzip
import io
import json
import os
import select
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

import stream_norm
from stream_norm.cli.main import app

COMMAND = [sys.executable, "-c", "from stream_norm.cli.main import app; app()", "normalize"]
ENGLISH_PACK = Path(stream_norm.__file__).parent / "packs/en"
# Dutch has no pack, so with these options only masks apply.
MASKS_ONLY = ("--lang", "nl")
CSV = ("--format", "csv", *MASKS_ONLY)


@pytest.fixture
def run(tmp_path):
    def run(content, *options, **environment):
        path = tmp_path / "input"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        variables = {f"STREAM_NORM_{name.upper()}": value for name, value in environment.items()}
        return CliRunner().invoke(app, ["normalize", str(path), *options], env=variables)

    return run


def test_first_try_needs_no_options():
    done = subprocess.run(COMMAND, input=b"thank u @bob\nu\n", capture_output=True, check=True)
    assert (done.stdout, done.stderr) == (b"thank you <user>\nyou\n", b"")


def test_post_of_unsure_language_is_only_masked_in_a_mixed_file(run):
    german = "Das Wetter ist heute wirklich sehr schön und warm.\n"
    english = "The weather is really very nice and warm today.\n"
    assert run(english + "u @bob\n").stdout.endswith("\nyou <user>\n")
    assert run(german + english + "u @bob\n").stdout.endswith("\nu <user>\n")


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_line_comes_out_while_the_pipe_is_open(jobs):
    command = [*COMMAND, *MASKS_ONLY, "--jobs", jobs]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for word in (b"een", b"twee"):
            os.write(process.stdin.fileno(), b"@a " + word + b"\n")
            assert select.select([process.stdout], [], [], 60)[0]
            assert process.stdout.readline() == b"<user> " + word + b"\n"


def test_jobs_keep_the_order_and_the_line_numbers():
    lines = [b"@a %d" % number for number in range(50_000)]
    lines[30_000] = b"\xff"
    done = subprocess.run(
        [*COMMAND, *MASKS_ONLY, "--jobs", "2"], input=b"\n".join(lines), capture_output=True
    )
    expected = [line.replace(b"@a", b"<user>").replace(b"\xff", b"") for line in lines]
    assert done.stdout.splitlines() == expected
    assert b"line 30001:" in done.stderr
    assert done.returncode == 1


def test_unsure_line_takes_the_language_of_its_file(run):
    posts = "u\nmañana vamos a la playa con los niños\n"
    assert run(posts).stdout == posts
    assert run(posts, default_lang="en").stdout.startswith("you\n")


@pytest.mark.parametrize("options", [("--lang", "EN-gb"), ("--pack", str(ENGLISH_PACK))])
def test_language_can_be_forced(run, options):
    result = run("thank u\nmañana vamos a la playa con los niños\n", *options, default_lang="es")
    assert result.stdout.startswith("thank you\n")


def test_min_confidence_holds_edits_back(run):
    assert run("thank u\n", "--lang", "en", "--min-confidence", "0.1").stdout == "thank you\n"
    assert run("thank u\n", "--lang", "en", "--min-confidence", "1").stdout == "thank u\n"


@settings(
    derandomize=True,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(st.lists(st.sampled_from(["a", "&#10;", "\r", "\u2028", "\x85", "\0", "@b", " "]))))
def test_text_has_one_line_out_for_each_line_in(run, lines):
    result = run("".join("".join(line) + "\n" for line in lines), *MASKS_ONLY)
    assert result.exit_code == 0
    assert result.stdout_bytes.count(b"\n") == len(lines)


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("@a café\r\n\r\nb".encode("utf-8-sig"), ()),
        (gzip.compress("@a café\n\nb\n".encode(), mtime=0), ()),
        ("@a café\n\nb\n".encode("utf-16"), ("--encoding", "utf-16")),
        ("@a café\n\nb\n".encode("cp1252"), ("--encoding", "cp1252")),
    ],
    ids=["notepad", "gzip", "utf-16", "cp1252"],
)
def test_files_as_people_save_them(run, content, options):
    assert run(content, *MASKS_ONLY, *options).stdout_bytes == "<user> café\n\nb\n".encode()


def test_lone_carriage_return_ends_a_post_and_is_kept(run):
    result = run("@a\rtwee\r@b\n", *MASKS_ONLY, max_characters="4")
    assert (result.stdout_bytes, result.exit_code) == (b"<user>\rtwee\r<user>\n", 0)


def test_bad_lines_come_out_empty_and_are_reported(run):
    content = b"een\ncaf\xe9\n" + b"a" * 20 + b"\n" + b"b" * 200_000 + b"\ntwee\n"
    result = run(content, *MASKS_ONLY, max_characters="10", max_record_bytes="100")
    assert (result.stdout, result.exit_code) == ("een\n\n\n\ntwee\n", 1)
    reports = [line for line in result.stderr.splitlines() if " line " in line]
    causes = [(2, "--encoding"), (3, "max_characters"), (4, "max_record_bytes")]
    for report, (number, cause) in zip(reports, causes, strict=True):
        assert f"line {number}:" in report
        assert cause in report


def test_truncated_gzip_gives_what_it_has_and_fails(run):
    result = run(gzip.compress(b"een\ntwee\n")[:-4], *MASKS_ONLY)
    assert (result.stdout, result.exit_code) == ("een\ntwee\n", 2)


def test_jsonl_goes_on_after_bad_lines_and_bad_items(run):
    lines = ['{"id": 1, "text": "u"}', "", "{oops", '{"limit": {}}', '[3, {"id": 2, "text": ""}]']
    result = run("\n".join(lines), "--format", "jsonl", "--lang", "en")
    records = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(record["id"], record["text"]) for record in records] == [("1", "you"), ("2", "")]
    assert "line 3: not JSON" in result.stderr
    assert "line 5:" in result.stderr
    assert "no post: 1" in result.stderr
    assert result.exit_code == 1


def test_indented_json_is_named_as_the_cause(run):
    result = run(json.dumps({"text": "a"}, indent=2), "--format", "jsonl")
    assert "line 1: this JSON spans lines" in result.stderr


def test_norm_keeps_blank_lines_and_masks_nothing(run):
    result = run("\nthank\tx\r\nu\ty\n\n\n@bob\n:)\t", "--format", "norm", "--lang", "en")
    assert result.stdout == "\nthank\tthank\nu\tyou\n\n\n@bob\t@bob\n:)\t:)\n"


def test_norm_post_past_the_limit_keeps_its_tokens(run):
    result = run("aa\nbb\ncc\ndd\n\nee\n", "--format", "norm", *MASKS_ONLY, max_characters="5")
    assert (result.stdout, result.exit_code) == ("aa\taa\nbb\tbb\ncc\tcc\ndd\tdd\n\nee\tee\n", 1)


@pytest.mark.parametrize(
    "table",
    [
        'id,text,note\n007,"{} ja, ""zo""\nnee",@b\n',
        "Export\r\n\r\nid; Text \r\n1;{}, ja\r\n;\r\n",
        "sep=|\ntext|id\n{}|1\n",
        "id\ttext\tnote\t\n1\t{}\t\n\n",
    ],
)
def test_csv_changes_only_the_text_column(run, table):
    result = run(table.format("ha @a"), *CSV)
    assert (result.stdout_bytes.decode(), result.exit_code) == (table.format("ha <user>"), 0)


def test_csv_with_a_chosen_column_and_a_language_column(run):
    result = run("lang,body\nen,thank u\nnl,thank u\n", "--format", "csv", "--column", "body")
    assert result.stdout == "lang,body\nen,thank you\nnl,thank u\n"


@pytest.mark.parametrize(
    ("cell", "expected"),
    [("&#61;1+1", "'=1+1"), ("@a =1+1", "'=1+1"), ("=1+1", "=1+1"), ("-5 @a", "-5")],
)
def test_csv_cell_never_becomes_a_formula(run, cell, expected):
    result = run(f"text\n{cell}\n", *CSV, mask_user="remove")
    assert result.stdout.replace(" ", "") == f"text\n{expected}\n"


@pytest.mark.parametrize("row", ['1,"open @a', "1,te veel, @a", "@a"])
def test_bad_csv_row_costs_only_itself(run, row):
    result = run(f'id,text\n{row}\n2,twee\n3,"drie, ja"\n', *CSV)
    assert (result.stdout, result.exit_code) == ('id,text\n2,twee\n3,"drie, ja"\n', 1)
    assert "line 2:" in result.stderr


@settings(
    derandomize=True,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(st.text('a@=",;\r\n é', max_size=8)), st.sampled_from(",;\t"))
def test_other_csv_columns_survive(run, notes, delimiter):
    table = io.StringIO()
    csv.writer(table, delimiter=delimiter).writerows(
        [("note", "text"), *((n, "@a") for n in notes)]
    )
    output = io.StringIO(run(table.getvalue(), *CSV).stdout_bytes.decode(), newline="")
    rows = list(csv.reader(output, delimiter=delimiter))
    assert rows[1:] == [[note, "<user>"] for note in notes]


@pytest.mark.parametrize(
    ("content", "options", "remedy"),
    [
        ("id,body\n1,a\n", ("--format", "csv"), "--column"),
        ("text,Text\na,b\n", ("--format", "csv"), "rename"),
        ("a", ("--column", "body"), "--format csv"),
        ("a", ("--lang", "english"), "language code"),
        ("a", ("--encoding", "klingon"), "unknown encoding"),
        ("a", ("--pack", "nowhere"), "nowhere"),
        ("a", ("--pack", str(ENGLISH_PACK), "--lang", "de"), "leave --lang out"),
    ],
)
def test_mistake_is_one_line(run, content, options, remedy):
    result = run(content, *options)
    [message] = result.stderr.splitlines()
    assert remedy in message
    assert (result.stdout, result.exit_code) == ("", 2)


def test_missing_file_is_named(tmp_path):
    result = CliRunner().invoke(app, ["normalize", str(tmp_path / "absent.txt")])
    assert "absent.txt: No such file" in result.stderr
    assert result.exit_code == 2


def test_every_command_is_listed():
    listed = CliRunner().invoke(app, ["--help"]).stdout.partition("Commands:")[2].split()
    assert {"normalize", "feed", "tail", "demo"} <= set(listed)


def test_version():
    assert CliRunner().invoke(app, ["--version"]).stdout.startswith("stream-norm 0.")


def test_command_line_starts_without_the_heavy_imports():
    code = "import sys, stream_norm.cli.main; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"faust", "aiokafka", "confluent_kafka", "fasttext", "gensim"} & set(loaded)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_line_numbers_hold_across_reads(run, ending):
    event = json.dumps({"text": "a" * 997, "lang": "nl"})
    result = run(ending.join([event] * 600 + ["{oops", event]), "--format", "jsonl")
    assert result.stderr.startswith("stream-norm: line 601: not JSON")
    assert len(result.stdout.splitlines()) == 601


def test_jobs_give_the_same_table():
    table = "id,text\n" + "".join(f'{number},"hi\n@bob"\n' for number in range(2_500))
    done = subprocess.run(
        [*COMMAND, *CSV, "--jobs", "2"], input=table.encode(), capture_output=True, check=True
    )
    assert done.stdout.decode() == table.replace("@bob", "<user>")
