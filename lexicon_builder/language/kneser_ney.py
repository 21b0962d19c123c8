"""A pruned trigram model with interpolated, modified Kneser-Ney smoothing, written as ARPA."""

from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from stream_norm.pack.language_model import END, START, UNKNOWN

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]

# Three word numbers fit in one integer.
_BITS = 21
_MASK = (1 << _BITS) - 1
_UNKNOWN, _START, _END = range(3)
# For corpora too small to estimate discounts from.
_FALLBACK_DISCOUNTS = (0.0, 0.5, 1.0, 1.5)


@dataclass
class _Order:
    grams: Integers
    counts: Integers
    kept: NDArray[np.bool_]


def write_arpa(
    lines: Iterable[tuple[list[str], float]], words: list[str], least_support: float, path: Path
) -> dict[str, int]:
    """Estimate a model over `words`, and return how often each was used.

    Each line has a weight. An n-gram stays if the lines that have it weigh `least_support`.
    """
    words = [UNKNOWN, START, END, *words[: _MASK - _END]]
    numbers = {word: number for number, word in enumerate(words)}
    stream, weights = array("i"), array("f")
    for symbols, weight in lines:
        stream.extend([_START, *[numbers.get(symbol, _UNKNOWN) for symbol in symbols], _END])
        weights.append(weight)
    ids = np.frombuffer(stream, dtype=np.int32).astype(np.int64)
    line_of = np.cumsum(ids == _START, dtype=np.int32) - 1
    bigrams, trigrams = (
        _count(ids, line_of, np.asarray(weights), size, least_support) for size in (2, 3)
    )
    # Below the top order, an n-gram counts once for each word that precedes it.
    suffixes = np.searchsorted(bigrams.grams, trigrams.grams & (1 << 2 * _BITS) - 1)
    preceded = np.bincount(suffixes, minlength=len(bigrams.grams))
    bigrams.counts = np.where(bigrams.grams >> _BITS == _START, bigrams.counts, preceded)
    everything = np.arange(len(words))
    continuations = np.bincount(bigrams.grams & _MASK, minlength=len(words))
    unigrams = _Order(everything, continuations, everything >= 0)

    first, _ = _interpolate(unigrams, everything * 0, 1, np.array(1 / (len(words) - 1)))
    first[_START] = 1.0
    second, first_backoff = _interpolate(
        bigrams, bigrams.grams >> _BITS, len(words), first[bigrams.grams & _MASK]
    )
    histories = np.searchsorted(bigrams.grams, trigrams.grams >> _BITS)
    third, second_backoff = _interpolate(trigrams, histories, len(bigrams.grams), second[suffixes])
    tables = [(unigrams, first, first_backoff), (bigrams, second, second_backoff)]
    _write([*tables, (trigrams, third, None)], words, path)
    return dict(zip(words, np.bincount(ids, minlength=len(words)).tolist(), strict=True))


def _count(
    ids: Integers, line_of: NDArray[np.int32], weights: Floats, size: int, least_support: float
) -> _Order:
    total = len(ids) - size + 1
    keys = np.zeros(total, dtype=np.int64)
    for shift in range(size):
        keys = keys << _BITS | ids[shift : shift + total]
    inside = line_of[:total] == line_of[size - 1 :]
    keys, lines = keys[inside], line_of[:total][inside]
    order = np.argsort(keys, kind="stable")
    keys, lines = keys[order], lines[order]
    new_gram = np.diff(keys, prepend=-1) != 0
    starts = np.flatnonzero(new_gram)
    new_line = new_gram | (np.diff(lines, prepend=-1) != 0)
    support = np.add.reduceat(weights[lines] * new_line, starts)
    return _Order(keys[starts], np.diff(starts, append=len(keys)), support >= least_support)


def _discounts(counts: Integers) -> Floats:
    """Chen and Goodman's estimates for counts of 0, 1, 2 and more."""
    having = np.bincount(np.minimum(counts, 5), minlength=6)
    if having[1:4].all():
        scale = having[1] / (having[1] + 2 * having[2])
        found = [k - (k + 1) * scale * having[k + 1] / having[k] for k in (1, 2, 3)]
        if min(found) > 0:
            return np.array([0.0, *found])
    return np.array(_FALLBACK_DISCOUNTS)


def _interpolate(
    order: _Order, histories: Integers, history_count: int, lower: Floats
) -> tuple[Floats, Floats]:
    """Each n-gram's probability and each history's backoff, which takes in what was pruned."""
    discounted = (order.counts - _discounts(order.counts)[np.minimum(order.counts, 3)]) * order.kept
    totals = np.maximum(np.bincount(histories, order.counts, history_count), 1)
    backoffs = 1 - np.bincount(histories, discounted, history_count) / totals
    return discounted / totals[histories] + backoffs[histories] * lower, backoffs


def _write(
    tables: list[tuple[_Order, Floats, Floats | None]], words: list[str], path: Path
) -> None:
    names = np.array(words, dtype=object)
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write("\\data\\\n")
        for size, (order, _, _) in enumerate(tables, 1):
            file.write(f"ngram {size}={order.kept.sum()}\n")
        for size, (order, probabilities, backoffs) in enumerate(tables, 1):
            grams = order.grams[order.kept]
            parts = [names[grams >> _BITS * place & _MASK] for place in reversed(range(size))]
            columns = [
                _logarithms(probabilities[order.kept]),
                map(" ".join, zip(*parts, strict=True)),
            ]
            if backoffs is not None:
                columns.append(_logarithms(backoffs[order.kept]))
            file.write(f"\n\\{size}-grams:\n")
            file.writelines("\t".join(row) + "\n" for row in zip(*columns, strict=True))
        file.write("\n\\end\\\n")


def _logarithms(values: Floats) -> Iterable[str]:
    return map("{:.4f}".format, np.minimum(np.log10(values), 0.0).tolist())
