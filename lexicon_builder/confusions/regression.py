"""Learning one contrast from unlabelled uses, some of which are the very errors to be found."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

_LEAST_CUE_USES = 3
_PENALTY = 2.0
_STEPS = 40
# A word's surest contexts are those of this share of its uses.
_SUREST = 0.4
_LEAST_SURE_USES = 30
_MOST_RATE, _MOST_COUNTED_RATE = 0.9, 0.3
# The columns of the word before and the word after.
_WORD_CUES = [0, 1]
_RIVAL_SHARE = 0.02


class Uses(NamedTuple):
    """A sample of the uses of one side of a contrast, a row of cues each."""

    cues: Integers
    is_raw: NDArray[np.bool_]
    # How many uses each stands for.
    scale: float


class Learned(NamedTuple):
    cues: Integers
    weights: Floats
    # How much would be lost without each cue.
    merits: Floats
    bias: float
    # How often a writer who means the first word writes the second, and the reverse.
    rates: tuple[float, float]


def learn_contrast(
    first: Uses, second: Uses, may_be_confused: bool, least_rates: tuple[float, float]
) -> Learned:
    """The weights speak for the second word."""
    cues = np.concatenate([first.cues, second.cues])
    names, columns, counts = np.unique(cues, return_inverse=True, return_counts=True)
    rows = np.arange(0, cues.size + 1, cues.shape[1])
    kept = np.flatnonzero(counts >= _LEAST_CUE_USES)
    matrix = csr_array((np.ones(cues.size), columns.ravel(), rows))[:, kept]
    side = np.arange(len(cues)) >= len(first.cues)
    is_raw = np.concatenate([first.is_raw, second.is_raw])
    weights, targets, rates = _balanced(side, is_raw), side.astype(float), (0.0, 0.0)
    if may_be_confused:
        scores = _blind_scores(matrix, targets, weights) + np.log(second.scale / first.scale)
        scales = np.where(side, second.scale, first.scale)
        rates = (
            max(_rate(-scores, ~side, is_raw, scales), least_rates[0]),
            max(_rate(scores, side, is_raw, scales), least_rates[1]),
        )
        # In a context where one word is written n times as often, errors are n times its rate.
        odds = np.where(side, rates[0] / (1 - rates[0]), rates[1] / (1 - rates[1]))
        wrong = np.minimum(odds * np.exp(np.where(side, -scores, scores)), 1.0) * is_raw
        targets = np.abs(targets - wrong)
    fitted = _fit(matrix, targets, weights)
    prior = np.log((weights @ targets + 1) / (weights @ (1 - targets) + 1))
    merits = np.abs(fitted[1:]) * np.sqrt(counts[kept] * max(first.scale, second.scale) ** 0.5)
    return Learned(names[kept], fitted[1:], merits, float(fitted[0] - prior), rates)


def counted_rate(meant: Uses, written: Uses) -> float:
    """How often posts have the other word beside cues that edited text all but reserves for one."""
    names, counts = np.unique(meant.cues[~meant.is_raw][:, _WORD_CUES], return_counts=True)
    rivals = np.sort(written.cues[~written.is_raw][:, _WORD_CUES], axis=None)
    against = np.searchsorted(rivals, names, "right") - np.searchsorted(rivals, names)
    is_reserved = (against + 0.3) * written.scale <= _RIVAL_SHARE * counts * meant.scale
    right, wrong = (
        np.isin(one.cues[one.is_raw][:, _WORD_CUES], names[is_reserved]).any(axis=1).sum()
        * one.scale
        for one in (meant, written)
    )
    return float(
        np.clip(wrong / (wrong + right + _LEAST_SURE_USES) - _RIVAL_SHARE, 0, _MOST_COUNTED_RATE)
    )


def _balanced(side: NDArray[np.bool_], is_raw: NDArray[np.bool_]) -> Floats:
    """Weights that give both words the same share of raw posts, so that style tells nothing."""
    groups = 2 * side + is_raw
    counts = np.bincount(groups, minlength=4).reshape(2, 2) + 1
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    return np.asarray((expected / counts).clip(0.25, 4).ravel()[groups])


def _fit(matrix: csr_array, targets: Floats, weights: Floats) -> Floats:
    """A logistic regression: the intercept, then the weight of each column."""
    turned = matrix.T.tocsr()
    # Frequent cues take smaller steps, which makes for far fewer of them.
    steps = 1 / np.sqrt(np.concatenate([[weights.sum()], turned @ weights]) / 10 + _PENALTY)

    def loss(scaled: Floats) -> tuple[float, Floats]:
        fitted = scaled * steps
        scores = matrix @ fitted[1:] + fitted[0]
        slopes = weights * (expit(scores) - targets)
        value = weights @ (np.logaddexp(0, scores) - targets * scores)
        gradient = np.concatenate([[slopes.sum()], turned @ slopes + _PENALTY * fitted[1:]])
        return float(value + _PENALTY * fitted[1:] @ fitted[1:] / 2), gradient * steps

    options = {"maxiter": _STEPS, "ftol": 1e-5}
    return np.asarray(
        minimize(loss, steps * 0, jac=True, method="L-BFGS-B", options=options).x * steps
    )


def _blind_scores(matrix: csr_array, targets: Floats, weights: Floats) -> Floats:
    """The log odds of each use, by a model that has not seen it."""
    scores = np.zeros(len(targets))
    for half in (0, 1):
        seen, unseen = slice(half, None, 2), slice(1 - half, None, 2)
        fitted = _fit(matrix[seen], targets[seen], weights[seen])
        scores[unseen] = matrix[unseen] @ fitted[1:] + fitted[0]
    return scores


def _rate(
    scores: Floats, meant: NDArray[np.bool_], is_raw: NDArray[np.bool_], scales: Floats
) -> float:
    """How often posts have the other word in the surest contexts of the one that is `meant`.

    Edited text shows how much of that is the model's own mistakes. The estimate errs low.
    """
    if (meant & is_raw).sum() * _SUREST < _LEAST_SURE_USES:
        return 0.0
    sure = scores >= np.quantile(scores[meant & is_raw], 1 - _SUREST)
    posts, edited = ~meant & is_raw, ~meant & ~is_raw
    found = (sure & posts).sum()
    mistakes = posts.sum() * ((sure & edited).sum() + 0.5) / (edited.sum() + 1)
    wrong = max(found - np.sqrt(found) - mistakes, 0.0) * scales[~meant][0]
    return float(min(wrong / (wrong + scales[sure & meant & is_raw].sum()), _MOST_RATE))
