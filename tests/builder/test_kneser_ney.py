from random import Random

import pytest

from lexicon_builder.language.kneser_ney import write_arpa
from stream_norm.pack.language_model import LanguageModel

WORDS = [f"w{number}" for number in range(30)]


@pytest.mark.parametrize("least_support", [1, 3])
@pytest.mark.parametrize("history", ["<s>", "<s> w1", "w0 w1", "w29 w28", "w3 unseen"])
def test_probabilities_sum_to_one(tmp_path, least_support, history):
    random, weights = Random(0), [1 / rank for rank in range(1, 32)]
    lines = [(random.choices([*WORDS, "rare"], weights, k=7), 1.0) for _ in range(400)]
    write_arpa(lines, WORDS, least_support, tmp_path / "model")
    score = LanguageModel(tmp_path / "model").score
    following = [*WORDS, "<unk>", "</s>"]
    total = sum(10 ** (score(f"{history} {word}") - score(history)) for word in following)
    assert total == pytest.approx(1, abs=1e-3)


def test_repeats_within_one_post_give_no_support(tmp_path):
    lines = [(["w1", "w2"] * 9, 1.0)] * 2 + [(["w3", "w4"], 1.0)] * 3
    write_arpa(lines, WORDS, 3, tmp_path / "model")
    arpa = (tmp_path / "model").read_text()
    assert "w3 w4" in arpa
    assert "w1 w2" not in arpa
