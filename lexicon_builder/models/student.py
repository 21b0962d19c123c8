"""Distilling the ranker into the small network that scores unseen words at run time."""

from collections.abc import Callable
from random import Random

import numpy as np

from lexicon_builder.models.evidence import Evidence, Query
from lexicon_builder.models.ranker import Ranker
from lexicon_builder.models.softmax import Floats, fit_softmax
from lexicon_builder.sources.words import Words
from stream_norm.candidates.features import FEATURES
from stream_norm.candidates.unseen import UnseenWords
from stream_norm.pack.parameters import Network
from stream_norm.pack.spelling import shorten_runs

_WORDS = 8_000
_HIDDEN = 16
_PENALTY = 0.3


def unseen_examples(words: Words, typos: list[str]) -> dict[str, bool]:
    """Words that the pack knows barely or not at all, each with whether a dictionary has it."""
    rare = {
        key: key in words.standard
        for key, usage in (words.clean | words.raw).items()
        if not usage.capitalised and words.spelling.may_change(key) and key == shorten_runs(key)
        if key not in words.status
        or (key in words.standard and usage.uses == 1 and not words.general_frequency(key))
    }
    planted = sorted({key for key in typos if key not in words.status})
    random = Random(0)
    keys = [*random.sample(sorted(rare), min(len(rare), _WORDS)), *planted]
    return {key: rare.get(key, False) for key in keys}


def distil(
    ranker: Ranker,
    evidence: Evidence,
    unseen: UnseenWords,
    examples: dict[str, bool],
    generators: list[str],
) -> Network:
    queries = [
        Query(key, hide_written=True, hide_corpus=True) for key in examples if not examples[key]
    ]
    ranked = ranker.table(evidence, queries)
    rows: list[list[float]] = []
    choices: list[int] = []
    chosen: list[float] = []
    changes: list[bool] = []
    for choice, key in enumerate(examples):
        shortlist, described = unseen.describe(key, capitalised=False)
        if shortlist:
            taught = {candidate.text: candidate.probability for candidate in ranked.get(key, [])}
            shares = [taught.get(text, 0.001) for text in shortlist]
            rows += described
            chosen += [max(1 - sum(shares), 0.0), *shares]
            changes += [False] + [True] * len(shares)
            choices += [choice] * (len(shares) + 1)
    size = len(FEATURES) + 1
    if not rows:
        return Network(generators, {}, [0.0], [0.0])
    table = np.array(rows)
    mean, spread = table.mean(axis=0), table.std(axis=0) + 0.1
    inputs = np.column_stack([(table - mean) / spread, np.ones(len(table))])
    is_change = np.array(changes)

    def layers(weights: Floats) -> tuple[Floats, Floats]:
        return weights[_HIDDEN:].reshape(size, _HIDDEN), weights[:_HIDDEN]

    def scorer(weights: Floats) -> tuple[Floats, Callable[[Floats], Floats]]:
        hidden, output = layers(weights)
        active = np.tanh(inputs @ hidden)
        scores = np.zeros(len(is_change))
        scores[is_change] = -active @ output

        def backward(slopes: Floats) -> Floats:
            slopes = -slopes[is_change]
            inner = inputs.T @ (np.outer(slopes, output) * (1 - active**2))
            return np.concatenate([slopes @ active, inner.ravel()])

        return scores, backward

    start = np.random.default_rng(0).normal(0, 0.1, (size + 1) * _HIDDEN)
    penalty = np.full(len(start), _PENALTY)
    hidden, output = layers(
        fit_softmax(scorer, np.array(choices), np.array(chosen), start, penalty)
    )
    scaled = hidden[:-1] / spread[:, None]
    inputs_by_name = dict(zip(FEATURES, scaled.tolist(), strict=True))
    return Network(
        generators, inputs_by_name, (hidden[-1] - mean @ scaled).tolist(), output.tolist()
    )
