"""The ranker: boosted trees that give each candidate of a word its probability out of context."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import lightgbm
import numpy as np

from lexicon_builder.models.evidence import FEATURES, Described, Evidence, Query
from lexicon_builder.stages import in_parallel
from stream_norm.candidates.unseen import LEAST_PROBABILITY
from stream_norm.pack.lexicon import Candidate

_RISING = (
    "blended share",
    "gold count",
    "gold share",
    "written share",
    "cosine",
    "odds",
    "same letters",
    "context fit",
    "other gold share",
)
_FALLING = ("cost", "gold kept", "written kept")
_SETTINGS = {
    "objective": "cross_entropy",
    "learning_rate": 0.07,
    "num_leaves": 40,
    "min_data_in_leaf": 20,
    "min_sum_hessian_in_leaf": 0.3,
    "feature_fraction": 0.5,
    "lambda_l2": 3.0,
    "max_bin": 63,
    "monotone_constraints": [(name in _RISING) - (name in _FALLING) for name in FEATURES],
    "deterministic": True,
    "force_col_wise": True,
    # More are many times slower on a busy machine, and could change the trees.
    "num_threads": 1,
    "verbose": -1,
}
_WRITTEN, _BLENDED = FEATURES.index("written share"), FEATURES.index("blended share")
_TREES = 250
_MOST_CANDIDATES = 4
_MOST_PROBABILITY = 0.998


class Example(NamedTuple):
    """A described word with the share of its uses in which each candidate was right."""

    described: Described
    shares: list[float]
    weight: float
    fold: int


class Ranker:
    def __init__(self, examples: list[Example]) -> None:
        rows = np.concatenate([example.described.rows for example in examples])
        shares = np.array([share for example in examples for share in example.shares])
        weights = np.array([example.weight for example in examples for _ in example.shares])
        self.trees = lightgbm.train(
            _SETTINGS, lightgbm.Dataset(rows, shares, weight=weights), _TREES
        )

    def rank(self, batch: list[Described]) -> Iterator[list[Candidate]]:
        """Each word's likely candidates, best first."""
        if not batch:
            return
        rows = np.concatenate([described.rows for described in batch])
        predicted = (
            np.asarray(self.trees.predict(rows, num_threads=1)) if len(rows) else np.zeros(0)
        )
        # Where the written lexicon says that a word depends on context, context must get its say.
        floors = np.where(rows[:, _WRITTEN] < 1, rows[:, _BLENDED], 0.0)
        remaining = iter(np.maximum(predicted, floors).tolist())
        for texts, methods, _ in batch:
            chances = [next(remaining) for _ in texts]
            scale = max(sum(chances) / _MOST_PROBABILITY, 1.0)
            found = [
                Candidate(text, chance / scale, method)
                for text, chance, method in zip(texts, chances, methods, strict=True)
                if chance / scale >= LEAST_PROBABILITY
            ]
            yield sorted(found, key=lambda one: -one.probability)[:_MOST_CANDIDATES]

    def table(self, evidence: Evidence, queries: Iterable[Query]) -> dict[str, list[Candidate]]:
        def describe(batch: list[Query]) -> dict[str, Described]:
            return {query.word: evidence.describe(query) for query in batch}

        table: dict[str, list[Candidate]] = {}
        for described in in_parallel(describe, queries, 2_000):
            table.update(zip(described, self.rank(list(described.values())), strict=True))
        return table
