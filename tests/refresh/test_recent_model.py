from itertools import islice, product
from math import log10

import pytest

from lexicon_builder.refresh.gate import Check, Trial
from lexicon_builder.refresh.options import Options
from lexicon_builder.refresh.recent_model import LEAST_AUTHORS
from lexicon_builder.refresh.service import Lists
from lexicon_builder.refresh.successor import copy_pack, make_successor
from lexicon_builder.refresh.window import RecentPost
from stream_norm.pack.language_model import LanguageModel
from stream_norm.pack.locations import shipped_pack
from stream_norm.pack.pack import RECENT_MODEL

WORDS = ["red", "blue", "green", "small", "large", "old", "new"]
POSTS = [
    *[
        RecentPost(f"{' '.join(words)} ppl juggle zzprivate , wag its tail", str(number))
        for number, words in enumerate(islice(product(WORDS, repeat=4), LEAST_AUTHORS))
    ],
    *[RecentPost(f"{word} cheap pills", "spammer") for word in WORDS * 10],
]


class FixedGate:
    def __init__(self, *verdicts, is_better=True):
        self._is_better = is_better
        self._verdicts = iter(verdicts)

    def check(self, pack, support):
        return Trial([Check("Gold", next(self._verdicts), "")], [], 0, self._is_better)


def successor_of(pack, folder, gate, gold=("gold.norm",)):
    copy_pack(shipped_pack("en"), folder / "current")
    return make_successor(
        folder / "current", pack, Lists(), [], POSTS, Options("en", folder, gold=gold), gate
    )


def test_the_model_learns_from_the_crowd_but_not_what_it_may_have_missed(pack, tmp_path):
    successor = successor_of(pack, tmp_path, FixedGate(True))
    mixed, main = successor.pack.language_model, pack.language_model
    recent = LanguageModel(successor.folder / RECENT_MODEL)

    assert mixed.score("people juggle") > main.score("people juggle") + 1
    for text in ("people juggle", "see you later"):
        mean = 0.9 * 10 ** main.score(text) + 0.1 * 10 ** recent.score(text)
        assert mixed.score(text) == pytest.approx(log10(mean))
    arpa = (successor.folder / RECENT_MODEL).read_text()
    for absent in ("cheap pills", "zzprivate", "ppl juggle", "wag its", "its tail"):
        assert absent not in arpa


def test_a_model_that_fails_the_gate_is_left_out(pack, tmp_path):
    successor = successor_of(pack, tmp_path, FixedGate(False, True))
    assert successor.passed
    assert successor.pack.version == pack.version
    assert "the gate failed" in successor.model


@pytest.mark.parametrize(
    ("gold", "is_better", "cause"),
    [((), True, "takes --gold"), (("gold.norm",), False, "not measurably more accurate")],
)
def test_a_model_that_is_not_shown_to_be_better_is_left_out(pack, tmp_path, gold, is_better, cause):
    successor = successor_of(pack, tmp_path, FixedGate(True, True, is_better=is_better), gold)
    assert (successor.pack.version, successor.passed) == (pack.version, True)
    assert cause in successor.model
