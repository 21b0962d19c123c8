"""Fitting a choice among options by maximum likelihood."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

Floats = NDArray[np.float64]
# From weights to each option's score, and to the function that carries gradients back.
Scorer = Callable[[Floats], tuple[Floats, Callable[[Floats], Floats]]]


def fit_softmax(
    scorer: Scorer, choices: NDArray[np.int64], chosen: Floats, start: Floats, penalty: Floats
) -> Floats:
    """Fit weights, each pulled toward `start` by its `penalty`.

    Option `n` belongs to choice `choices[n]`, in ascending order, and was taken `chosen[n]` times.
    """
    if not len(choices):
        return start
    firsts = np.flatnonzero(np.diff(choices, prepend=-1))
    sizes = np.diff(firsts, append=len(choices))
    totals = np.repeat(np.add.reduceat(chosen, firsts), sizes)

    def loss(weights: Floats) -> tuple[float, Floats]:
        scores, backward = scorer(weights)
        scores = scores - np.repeat(np.maximum.reduceat(scores, firsts), sizes)
        scores -= np.repeat(np.log(np.add.reduceat(np.exp(scores), firsts)), sizes)
        pull = penalty * (weights - start)
        value = pull.dot(weights - start) / 2 - chosen.dot(scores)
        return float(value), pull + backward(totals * np.exp(scores) - chosen)

    fitted = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 150})
    return np.asarray(fitted.x)
