"""The patches of docs/extending.md, applied to an uncompiled copy of the source."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from stream_norm import Normalizer

ROOT = Path(__file__).parent.parent


def apply(patch, folder):
    for name, hunks in re.findall(r"^--- (\S+)\n((?:[ +@].*\n)+)", patch, re.MULTILINE):
        path = folder / name
        source = path.read_text("utf-8") if path.exists() else ""
        for hunk in hunks.split("@@\n"):
            lines = hunk.splitlines(keepends=True)
            before = "".join(line[1:] for line in lines if line[0] == " ")
            assert source.count(before) == 1, before
            source = source.replace(before, "".join(line[1:] for line in lines))
        path.write_text(source, "utf-8")


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("extended")
    unwanted = shutil.ignore_patterns("*.so", "__pycache__")
    shutil.copytree(ROOT / "stream_norm", folder / "stream_norm", ignore=unwanted)
    apply((ROOT / "docs/extending.md").read_text("utf-8"), folder)

    def run(code, *arguments, given="", **variables):
        command = [sys.executable, "-c", code, *arguments]
        environment = os.environ | variables
        return subprocess.check_output(command, cwd=folder, input=given, text=True, env=environment)

    return run


COMMAND = "from stream_norm.cli.main import app; app()"


def test_generator_proposes_and_changes_no_older_pack(run):
    code = """
from stream_norm import Normalizer
from stream_norm.candidates.generators import METHODS, Search, propose
pack = (normalizer := Normalizer.load("en")).pack
search = Search(pack.spelling, pack.targets, pack.index, pack.noise, 1)
print("people" in propose("elpoep", search, METHODS), normalizer.normalize("thsnk you").text)
"""
    assert run(code) == f"True {Normalizer.load('en').normalize('thsnk you').text}\n"


def test_guard_refuses(run):
    assert run(COMMAND, "normalize", given="tbh ppl do\n") == "tbh people do\n"


def test_feed_is_read_and_new_kind_is_masked_as_set(run):
    event = json.dumps({"no": 7, "com": "please pay it to DE89370400440532013000"})
    printed = run(COMMAND, "normalize", "--format", "jsonl", given=event, STREAM_NORM_MASK_IBAN="#")
    record = json.loads(printed)
    assert (record["id"], record["text"]) == ("7", "please pay it to #")
    assert "DE89" not in printed
