"""The cases are model-written. Those in reported.jsonl follow bug reports on other tools."""

import json
from pathlib import Path

import pytest

from stream_norm import apply_edits
from stream_norm.pack.locations import shipped_languages


def lines(name):
    return (Path(__file__).parent / "cases" / name).read_text(encoding="utf-8").split("\n")[:-1]


REPORTED = [json.loads(line) for line in lines("reported.jsonl")]
# One that starts to pass fails the test, and then belongs in reported.jsonl.
KNOWN_FAILURES = [
    pytest.param(case, marks=pytest.mark.xfail(reason=case["why"], strict=True))
    for case in map(json.loads, lines("known_failures.jsonl"))
]


@pytest.mark.parametrize("case", REPORTED + KNOWN_FAILURES, ids=lambda c: c["kind"])
def test_reported_fault_is_absent(load, case):
    result = load(case["lang"]).normalize(case["text"])
    assert [part for part in case["must_contain"] if part not in result.text] == []
    assert [part for part in case["must_not_contain"] if part in result.text] == []
    assert apply_edits(case["text"], result.edits) == result.text


@pytest.mark.parametrize("line", lines("changed.tsv"))
def test_noise_is_normalized(load, line):
    lang, text, expected = line.split("\t")
    assert load(lang).normalize(text).text == expected


@pytest.mark.parametrize("line", lines("unchanged.tsv"))
def test_text_is_left_alone(load, line):
    lang, text = line.split("\t")
    assert load(lang).normalize(text) == (text, [])


@pytest.mark.parametrize("lang", shipped_languages())
def test_pack_passes_its_own_cases(load, lang):
    normalizer = load(lang)
    cases = normalizer.pack.cases
    assert cases
    assert {text: normalizer.normalize(text).text for text in cases} == cases
