from itertools import product
from random import Random

import pytest

from lexicon_builder.language.kneser_ney import write_arpa
from stream_norm.decoding.viterbi import Slot, decode
from stream_norm.pack.language_model import LanguageModel

WORDS = list("abcdef")


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    random, path = Random(0), tmp_path_factory.mktemp("model") / "tiny.arpa"
    write_arpa([(random.choices(WORDS, range(1, 7), k=6), 1.0) for _ in range(80)], WORDS, 1, path)
    return LanguageModel(path)


@pytest.mark.parametrize("seed", range(60))
def test_viterbi_finds_what_brute_force_finds(model, seed):
    random = Random(seed)
    symbols = ["<s>", *random.choices(WORDS, k=8), "</s>"]
    slots = []
    for position in sorted(random.sample(range(1, 9), random.randint(1, 5))):
        states = random.sample([*WORDS, "a b", "unseen"], 3)
        slots.append(Slot(position, states, [random.gauss(0, 0.4) for _ in states]))

    def path(choices):
        chosen = {slot.position: slot.states[n] for slot, n in zip(slots, choices, strict=True)}
        return [chosen.get(position, symbol) for position, symbol in enumerate(symbols)]

    def score(choices):
        emitted = sum(slot.emissions[n] for slot, n in zip(slots, choices, strict=True))
        return 1.5 * model.score(" ".join(path(choices))) + emitted

    best = max(product(range(3), repeat=len(slots)), key=score)
    decoded = list(symbols)
    posteriors = decode(decoded, slots, model, 1.5)
    assert decoded == path(best)
    assert tuple(row.index(max(row)) for row in posteriors) == best
    assert [sum(row) for row in posteriors] == pytest.approx([1] * len(slots))
