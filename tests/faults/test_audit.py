"""The fault run's audit notices each way in which delivery can break."""

import json
from types import SimpleNamespace

import pytest

from tests.faults.audit import Audit
from tests.faults.marks import KEYS, NUMBER


def message(number, partition=0, source=None):
    return SimpleNamespace(
        headers=lambda: [(NUMBER, b"%d" % number), ("source_offset", source or b"%d" % number)],
        key=lambda: b"%d" % (number % KEYS),
        value=lambda: json.dumps({"id": str(number), "lexicon": "en-1"}),
        partition=lambda: partition,
    )


@pytest.mark.parametrize(
    ("outputs", "letters", "findings"),
    [
        ([0, KEYS], [1], (0, 0, 0, 0)),
        ([0, KEYS, 0], [1, 1], (0, 0, 0, 2)),
        ([KEYS], [], (2, 0, 0, 0)),
        ([KEYS, 0], [1], (0, 1, 0, 0)),
        ([0, (KEYS, 1)], [1], (0, 1, 0, 0)),
        ([0, 1], [KEYS], (0, 0, 2, 0)),
        ([0, (KEYS, 0, b"0")], [1], (0, 0, 1, 0)),
    ],
)
def test_audit_finds_what_is_lost_reordered_misplaced_or_repeated(outputs, letters, findings):
    audit = Audit(sent=KEYS + 1, bad={1})
    for output in [*range(2, KEYS), *outputs]:
        audit.take_output(message(*output) if isinstance(output, tuple) else message(output))
    for letter in letters:
        audit.take_dead_letter(message(letter))
    assert (audit.lost, audit.out_of_order, audit.wrong, audit.repeated) == findings
    assert audit.passed == (findings[:3] == (0, 0, 0))
    audit.may_repeat = False
    assert audit.passed == (findings == (0, 0, 0, 0))
