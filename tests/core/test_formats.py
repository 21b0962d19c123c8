"""A pack must give the same results in whatever order it, or the code, lists its weights.

`format_1` was built by release 0.1.0 from a few thousand English lines, and restores
capitals. `format_1.json` holds the edits that the same release made with it. The rule for
lengthening and the count of a post's noise are the code's, and move a confidence a little.
"""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from stream_norm import Normalizer
from stream_norm.errors import PackError
from stream_norm.pack.manifest import FORMAT, Manifest, write_manifest
from stream_norm.pack.pack import LANGUAGE_MODEL, load_pack, save_pack

OLD = Path(__file__).with_name("format_1")
EDITS = json.loads(OLD.with_suffix(".json").read_text())


def edits_by(pack):
    normalizer = Normalizer(pack, min_confidence=0)
    return {
        text: [[e.start, e.to, e.method, e.confidence] for e in normalizer.normalize(text).edits]
        for text in EDITS
    }


def backwards(table):
    return dict(reversed(table.items()))


@pytest.fixture(scope="module")
def pack():
    return load_pack(OLD)


def test_format_1_gives_what_it_gave(pack):
    assert edits_by(pack) == {
        text: [[*edit[:3], pytest.approx(edit[3], abs=0.06)] for edit in edits]
        for text, edits in EDITS.items()
    }


def test_format_1_can_be_saved_in_the_current_format(pack, tmp_path):
    save_pack(pack, OLD / LANGUAGE_MODEL, tmp_path)
    write_manifest(tmp_path, Manifest("en", {}, FORMAT, {}))
    assert edits_by(load_pack(tmp_path)) == edits_by(pack)


def test_weights_are_matched_by_name(pack):
    casing = pack.casing.reshape([*pack.case_facts.values(), 2])
    turned = replace(
        pack,
        network=replace(pack.network, inputs=backwards(pack.network.inputs)),
        context=replace(pack.context, facts=backwards(pack.context.facts)),
        case_facts=backwards(pack.case_facts),
        casing=casing.transpose([*reversed(range(casing.ndim - 1)), -1]).reshape(-1, 2),
    )
    assert edits_by(turned) == edits_by(pack)


def test_a_generator_that_the_pack_does_not_name_is_not_run(pack):
    idle = replace(pack, network=replace(pack.network, generators=[]))
    assert Normalizer(pack).normalize("A beautful day").text == "A beautiful day"
    assert Normalizer(idle).normalize("A beautful day").edits == []


def test_a_name_that_the_code_lacks_is_refused(pack):
    for changes in (
        {"network": replace(pack.network, generators=["novel"])},
        {"network": replace(pack.network, inputs={"novel": []})},
        {"context": replace(pack.context, facts={"novel": [1, 1]})},
        {"case_facts": {"novel": 2}},
    ):
        with pytest.raises(PackError, match=r"needs the \w+ 'novel.*upgrade"):
            Normalizer(replace(pack, **changes))
