"""A floor under each shipped pack. The posts are model-written, with their edits as {this>that}."""

import re
from pathlib import Path

import pytest

from lexicon_builder.sources.labelled import Label, LabelledPost
from lexicon_builder.span_scoring import span_score
from stream_norm.pack.locations import shipped_languages

EDIT = re.compile(r"\{(.+?)>(.+?)\}")
LEAST_ERROR_REDUCTION, LEAST_PRECISION = 80, 94


def labelled(line):
    labels = []
    for edit in EDIT.finditer(line):
        start = len(EDIT.sub(r"\1", line[: edit.start()]))
        labels.append(Label(start, start + len(edit[1]), edit[2].split(";"), False))
    return LabelledPost(EDIT.sub(r"\1", line), labels)


@pytest.mark.parametrize("lang", shipped_languages())
def test_pack_is_above_its_floor(load, lang):
    lines = (Path(__file__).parent / "posts" / f"{lang}.txt").read_text("utf-8").splitlines()
    posts = list(map(labelled, lines))
    edits = [load(lang).normalize(post.text).edits for post in posts]
    score = span_score(posts, edits, ignore_case=False)
    assert score.error_reduction >= LEAST_ERROR_REDUCTION
    assert score.precision >= LEAST_PRECISION
