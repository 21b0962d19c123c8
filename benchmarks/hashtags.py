"""How many hashtags are split right, and how fast, beside wordsegment in the same run.

Usage: python benchmarks/hashtags.py DATA [--fit]
A split is right if it is an accepted one but for case, so `im` is wrong where the gold has `i'm`.
The other languages have no gold. There a raw tag that was written with capitals or underscores
between its words is given without them, and should be split where they were.
--fit learns stream_norm/hashtags/weights.toml from the train set and from other such English tags,
and prints its score by folds of the train set.
"""

import argparse
import gzip
import random
import re
from itertools import accumulate
from pathlib import Path
from statistics import median

import numpy as np
import regex
from corpora import print_heading, print_row
from scipy.optimize import minimize
from scipy.sparse import csr_array
from timing import call_seconds

import stream_norm.hashtags
from stream_norm import Normalizer
from stream_norm.hashtags.joints import CLOSED, joints_of
from stream_norm.hashtags.splitter import WEIGHTS_FILE, Splitter
from stream_norm.pack.locations import shipped_languages

MARKED_TAG = regex.compile(r"#((?:\p{Lu}\p{Ll}+){2,}|\p{Arabic}+(?:_\p{Arabic}+)+)(?!\w)")
MARKED_WORD = regex.compile(r"\p{Lu}\p{Ll}+|\p{Arabic}+")
MARKED_TAGS = 1000
ROUNDS = 5
FOLDS = 5
SHRINKAGE = 0.1


def read_gold(path):
    """Each tag with its accepted splits."""
    rows = [line.split("\t") for line in path.read_text("utf-8").splitlines()]
    return [(tag, {" ".join(one.lower().split()) for one in splits}) for tag, *splits in rows]


def marked_tags(data, lang):
    """In a fixed, random order. The first MARKED_TAGS are for measuring."""
    found = {}
    for path in sorted(Path(data, "raw", lang).glob("*.txt.gz")):
        for tag in MARKED_TAG.findall(gzip.decompress(path.read_bytes()).decode()):
            words = [word.lower() for word in MARKED_WORD.findall(tag)]
            found.setdefault("".join(words), set()).add(" ".join(words))
    return random.Random(0).sample(sorted(found.items()), len(found))


def training_tags(data):
    """None of them is in a dev set. Some are given their capitals again."""
    paths = Path(data, "hashtags").glob("*.tsv")
    taken = {tag.lower() for path in paths for tag, _ in read_gold(path)}
    tags = [one for one in marked_tags(data, "en")[MARKED_TAGS:] if one[0] not in taken]
    cased = tags[MARKED_TAGS : 2 * MARKED_TAGS]
    return tags[:MARKED_TAGS] + [(min(one).title().replace(" ", ""), one) for _, one in cased]


def share_right(split, gold):
    return 100 * sum(split(tag) in splits for tag, splits in gold) / len(gold)


def cuts_of(split):
    return frozenset(accumulate(map(len, split.split()[:-1])))


class Rivals:
    """For each tag, the facts of its accepted splits, of their neighbours and of wrong results."""

    def __init__(self, pack, gold):
        self.pack, self.names, self.tags = pack, {}, {}
        self._splitter = Splitter(pack)
        for tag, splits in gold:
            closed = {at for at, joint in enumerate(joints_of(tag, False)) if joint == CLOSED}
            bare = [re.sub(r"[^\w ]", "", one) for one in splits]
            right = {cuts_of(one) for one in bare if one.replace(" ", "") == tag.lower()}
            if tag.isalnum() and (right := {cuts for cuts in right if not cuts & closed}):
                self.tags[tag] = right, {}
                near = [cuts ^ {at} for cuts in right for at in {*range(len(tag))} - closed]
                for cuts in [*right, *near, frozenset()]:
                    self.add(tag, cuts)

    def add(self, tag, cuts):
        rows = self.tags[tag][1]
        if cuts not in rows:
            facts = self._splitter.facts(tag, sorted(cuts))
            rows[cuts] = [(self.names.setdefault(n, len(self.names)), value) for n, value in facts]

    def weights(self, tags):
        rows = [(tag, *row) for tag in tags for row in self.tags[tag][1].items()]
        facts = np.zeros((len(rows), len(self.names)))
        for number, (_, _, row) in enumerate(rows):
            for column, value in row:
                facts[number, column] += value
        is_right = np.array([cuts in self.tags[tag][0] for tag, cuts, _ in rows])
        sizes = [len(self.tags[tag][1]) for tag in tags]
        starts = np.cumsum([0, *sizes[:-1]])
        facts = csr_array(facts)

        def loss(weights):
            scores = facts @ weights
            odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes)) + 1e-300
            every, right = np.add.reduceat(odds, starts), np.add.reduceat(odds * is_right, starts)
            slope = odds / np.repeat(every, sizes) - odds * is_right / np.repeat(right, sizes)
            cost = np.log(every / right).sum() + SHRINKAGE * weights @ weights
            return cost, facts.T @ slope + 2 * SHRINKAGE * weights

        found = minimize(loss, np.zeros(len(self.names)), jac=True, method="L-BFGS-B", tol=1e-6).x
        return dict(sorted(zip(self.names, found.round(2).tolist(), strict=True)))


def fit(data):
    gold = read_gold(Path(data, "hashtags", "en-stan-large.train.tsv"))
    rivals = Rivals(Normalizer.load("en").pack, gold + training_tags(data))
    tags = list(rivals.tags)
    for _ in range(ROUNDS):
        splitter = Splitter(rivals.pack, weights := rivals.weights(tags))
        for tag in tags:
            rivals.add(tag, cuts_of(splitter.words(tag)))
    lines = ["# Written by benchmarks/hashtags.py --fit."]
    lines += [f"{name} = {weight:.2f}" for name, weight in weights.items()]
    path = Path(stream_norm.hashtags.__file__).with_name(WEIGHTS_FILE)
    path.write_text("\n".join([*lines, ""]), encoding="utf-8")
    shares = []
    for fold in range(FOLDS):
        held = dict(gold[fold::FOLDS])
        splitter = Splitter(rivals.pack, rivals.weights([one for one in tags if one not in held]))
        shares.append(share_right(splitter.words, held.items()))
    print(f"Right in {FOLDS} folds of the train set: {np.mean(shares):.1f}%")


def report(data):
    import wordsegment

    def peer(tag):
        return " ".join(wordsegment.segment(tag))

    def with_capitals(tag):
        return " ".join(map(peer, re.split("(?<=[a-z])(?=[A-Z])", tag)))

    def seconds(split, gold):
        return call_seconds(lambda: [split(tag) for tag, _ in gold])

    wordsegment.load()
    pack = Normalizer.load("en").pack
    peers = "wordsegment", "wordsegment, cut at capitals first"
    print_heading("Set", "Tags", "Right, %", *peers, "Tags per CPU s", "Rate ÷ wordsegment")
    for path in sorted(Path(data, "hashtags").glob("*.dev.tsv")):
        gold = read_gold(path)
        shares = [share_right(one, gold) for one in (Splitter(pack).words, peer, with_capitals)]
        # A new normalizer has nothing in its caches.
        rounds = [
            (seconds(Normalizer(pack).split_hashtag, gold), seconds(peer, gold))
            for _ in range(ROUNDS)
        ]
        ours, theirs = map(median, zip(*rounds, strict=True))
        print_row(path.stem, len(gold), *shares, f"{len(gold) / ours:,.0f}", theirs / ours)
    print_heading("Language", "Tags", "Split as their writers did, %")
    for lang in shipped_languages():
        gold = marked_tags(data, lang)[:MARKED_TAGS]
        print_row(lang, len(gold), share_right(Normalizer.load(lang).split_hashtag, gold))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data")
    parser.add_argument("--fit", action="store_true")
    options = parser.parse_args()
    (fit if options.fit else report)(options.data)
