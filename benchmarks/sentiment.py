"""Whether normalizing helps a sentiment classifier, as Htait et al. (2018) ask.

Usage: python benchmarks/sentiment.py DATA

A logistic regression on words and word pairs is trained on SemEval 2013 and scored by the mean F1
of the positive and the negative class. Intervals come from a paired bootstrap of the test set.
"""

import re
import sys
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np
from corpora import print_heading, print_row, recipe_of
from scipy.sparse import csr_array

from lexicon_builder.commands.options import DEFAULT_CACHE
from lexicon_builder.models.softmax import fit_softmax
from lexicon_builder.sources.corpus import read_lines
from lexicon_builder.study import Study
from stream_norm import Normalizer
from stream_norm.text.masks import PRESETS

CLASSES = ["positive", "negative", "neutral"]
RESAMPLES = 2_000


def read(path):
    labels, texts = zip(*(line.split("\t", 1) for line in read_lines(path)), strict=True)
    return np.array([CLASSES.index(label) for label in labels]), texts


def predict(normalizer, dictionary, training, labels, testing):
    def features(text):
        words = re.findall(r"[\w']+|[!?]", normalizer.normalize(text).text.lower())
        words = [dictionary.get(word, word) for word in words]
        return {"", *words, *map(" ".join, pairwise(words))}

    def matrix(rows):
        cells = [
            (at, columns[name]) for at, row in enumerate(rows) for name in row if name in columns
        ]
        return csr_array((np.ones(len(cells)), np.array(cells).T), (len(rows), len(columns)))

    rows = list(map(features, training))
    counts = Counter(name for row in rows for name in row)
    columns = {name: at for at, name in enumerate(sorted(n for n in counts if counts[n] > 1))}
    inputs, size = matrix(rows), len(columns) * len(CLASSES)

    def scorer(weights):
        scores = inputs @ weights.reshape(-1, len(CLASSES))
        return scores.ravel(), lambda slopes: (inputs.T @ slopes.reshape(scores.shape)).ravel()

    choices, chosen = (
        np.arange(len(rows)).repeat(len(CLASSES)),
        np.eye(len(CLASSES))[labels].ravel(),
    )
    weights = fit_softmax(scorer, choices, chosen, np.zeros(size), np.ones(size))
    return (matrix(list(map(features, testing))) @ weights.reshape(-1, len(CLASSES))).argmax(axis=1)


def f1(predicted, labels):
    pairs = [(predicted == number, labels == number) for number in (0, 1)]
    return 100 * sum((said & true).sum() / (said.sum() + true.sum()) for said, true in pairs)


def main(data):
    data, masks = Path(data), PRESETS["htait"]
    labels, training = read(data / "sentiment/twitter2013-train.tsv")
    truth, testing = read(data / "sentiment/twitter2013-test.tsv")
    mined = Study(recipe_of("en-unsupervised"), data, DEFAULT_CACHE).mined
    mined.pairs = {"htait": mined.pairs["htait"]}
    dictionary = {noisy: pair.standard for noisy, pair in mined.trusted().items()}
    systems = {
        "Masks only": (Normalizer(None, masks=masks), {}),
        "Htait dictionary": (Normalizer(None, masks=masks), dictionary),
        "Shipped pack": (Normalizer.load("en", masks=masks), {}),
    }
    results = {
        name: predict(*system, training, labels, testing) for name, system in systems.items()
    }
    samples = np.random.default_rng(0).integers(len(truth), size=(RESAMPLES, len(truth)))
    plain = results["Masks only"]
    print_heading("Text", "F1", "Gain, with its 95% interval")
    for name, predicted in results.items():
        gains = [f1(predicted[at], truth[at]) - f1(plain[at], truth[at]) for at in samples]
        low, high = np.percentile(gains, [2.5, 97.5])
        gain = f1(predicted, truth) - f1(plain, truth)
        print_row(name, f1(predicted, truth), f"{gain:+.1f} ({low:+.1f} to {high:+.1f})")


if __name__ == "__main__":
    main(*sys.argv[1:])
