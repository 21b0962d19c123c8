from dataclasses import replace
from pathlib import Path

import pytest

from lexicon_builder.refresh.changes import Change, changed_lexicon
from lexicon_builder.refresh.gate import Gate
from lexicon_builder.refresh.options import Options
from lexicon_builder.refresh.uses import Uses


def failures(current, successor, changes, overrides=None):
    gate = Gate(current, overrides or {}, {}, [], Options("en", Path()))
    return [check.name for check in gate.check(successor, changes) if not check.passed]


@pytest.mark.parametrize(
    ("noisy", "standard", "authors", "failed"),
    [
        ("zzgood", "good", 5, []),
        ("zzgood", "good", 4, ["Support"]),
        ("zzgood", "banned", 5, ["Guards"]),
        ("zzkept", "good", 5, ["Overrides"]),
        ("zzcase", "good", 5, ["Regression cases"]),
    ],
)
def test_each_check_stops_its_own_fault(pack, noisy, standard, authors, failed):
    guards = replace(pack.guards, never=[*pack.guards.never, "banned"])
    cases = {"a zzcase day": "a zzcase day", "already": "failing"}
    current = replace(pack, guards=guards, cases=cases)
    changes = [Change(noisy, None, standard, Uses(authors, set(range(authors))), "")]
    successor = replace(current, lexicon=changed_lexicon(current.lexicon, changes))
    assert failures(current, successor, changes, {"zzkept": "zzkept"}) == failed


def test_a_pack_with_other_guards_is_refused(pack):
    assert failures(pack, replace(pack, guards=replace(pack.guards, never=[])), []) == ["Guards"]
