"""Fitting the curves from an edit's probability to the share of such edits that are right."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np

from lexicon_builder.models.softmax import Floats, fit_softmax
from lexicon_builder.sources.labelled import LabelledPost
from lexicon_builder.span_scoring import verdicts
from stream_norm.normalizer import Normalizer
from stream_norm.words.selection import OTHER_METHODS, log_odds

# The methods with edits enough, and errors of a kind of their own.
_OWN_CURVES = ("lexicon", "confusion", "repeats", "merge", "case")
# Pulls the slope toward 1 and the shift toward 0.
_PENALTY = np.array([20.0, 2.0])


class Outcomes:
    """Collects whether the edits to labelled posts were right."""

    def __init__(self) -> None:
        self._rows: dict[str, list[tuple[float, bool]]] = defaultdict(list)

    def add(self, normalizer: Normalizer, post: LabelledPost) -> None:
        edits = normalizer.normalize(post.text).edits
        recased = [edit for edit in edits if edit.method == "case"]
        others = [edit for edit in edits if edit.method != "case"]
        for verdict in [*verdicts(post, others), *verdicts(post, recased, ignore_case=False)]:
            for edit in verdict.edits:
                curve = edit.method if edit.method in _OWN_CURVES else OTHER_METHODS
                self._rows[curve].append((log_odds(edit.confidence or 0.0), verdict.is_right))

    def fit(self) -> dict[str, list[float]]:
        if not self._rows:
            return {}
        return {name: _line(self._rows[name]) for name in (*_OWN_CURVES, OTHER_METHODS)}


def _line(rows: list[tuple[float, bool]]) -> list[float]:
    """Each edit is a choice between being wrong, which scores 0, and being right."""
    inputs = np.array([row for odds, _ in rows for row in ((0, 0), (odds, 1))])
    chosen = np.array([float(one) for _, right in rows for one in (not right, right)])

    def scorer(weights: Floats) -> tuple[Floats, Callable[[Floats], Floats]]:
        return inputs @ weights, lambda slopes: slopes @ inputs

    line = fit_softmax(scorer, np.arange(len(chosen)) // 2, chosen, np.array([1.0, 0.0]), _PENALTY)
    return list(line.round(3).tolist())
