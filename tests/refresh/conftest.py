import os

import pytest
from typer.testing import CliRunner

from lexicon_builder.cli import app
from stream_norm import Normalizer


@pytest.fixture(autouse=True)
def clean_surroundings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in [name for name in os.environ if name.startswith("STREAM_NORM_")]:
        monkeypatch.delenv(variable)


@pytest.fixture(scope="session")
def pack():
    return Normalizer.load("en").pack


@pytest.fixture
def refresh():
    def refresh(*arguments):
        options = ["--state", "state", "--out", "next", "--report", "report.html"]
        command = ["refresh", *options, *map(str, arguments)]
        return CliRunner().invoke(app, command, catch_exceptions=False)

    return refresh
