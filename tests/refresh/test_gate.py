from dataclasses import replace
from pathlib import Path

import pytest

from lexicon_builder.refresh.changes import Change, changed_lexicon
from lexicon_builder.refresh.gate import Gate, changed_keys
from lexicon_builder.refresh.options import Options
from lexicon_builder.refresh.service import Lists
from lexicon_builder.refresh.successor import support
from lexicon_builder.refresh.uses import Uses


def failures(current, successor, changes, overrides=None, posts=()):
    options = Options("en", Path(), max_shift=100)
    gate = Gate(current, Lists(overrides or {}), {}, posts, posts, options)
    trial = gate.check(successor, support(changed_keys(current, successor), changes, options))
    return [check.name for check in trial.checks if not check.passed]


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


def test_a_pack_that_corrects_less_is_refused_with_no_gold_and_no_changed_entry(pack):
    endings = ["late", "raining", "so cold", "a trap", "too early", "not fair", "over", "my turn"]
    openings = ["i think", "and now", "they say", "so"]
    posts = [f"{a} {word} {b}" for a in openings for word in ("it's", "its") for b in endings]
    deaf = replace(pack, context=replace(pack.context, facts={"always": [-20.0, -20.0]}))
    assert {"Accuracy", "Corrections kept"} <= set(failures(pack, deaf, [], posts=posts))
    assert failures(pack, pack, [], posts=posts) == []
