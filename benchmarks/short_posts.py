"""How often a short post reaches the right pack, and how often a post is edited by a wrong one.

Usage: python benchmarks/short_posts.py DATA [--fit | --tuning]
Held-out posts are dealt into two halves. One is reported. On the other, --fit learns the weights in
stream_norm/languages/weights.toml and --tuning prints the same table.
A post's label is the language of its corpus, so a few labels are wrong.
"""

import argparse
import random
from collections import Counter
from pathlib import Path

import numpy as np
from corpora import held_out, print_heading, print_row
from scipy.optimize import minimize
from scipy.special import softmax

import stream_norm.languages
from lexicon_builder.sources.corpus import distinct_posts
from stream_norm.languages.choice import decide_language
from stream_norm.languages.evidence import WEIGHTS_FILE, Evidence
from stream_norm.languages.guesser import Guesser, bare_words, telling_words
from stream_norm.languages.identifier import LETTER_FACTS, Contest, readable, scale_of
from stream_norm.pipeline.normalizers import Normalizers
from stream_norm.settings import Settings

POSTS_WITHOUT_PACK = 10_000
SHORT = range(2, 6)
# The languages with no pack weigh this much beside one with a pack, all together.
WEIGHT_OF_OTHERS = 3.0
WRONG_LABELS = 0.005
SHRINKAGE = 1e-5


def read_posts(data, packs, is_tuning):
    posts = {}
    for folder in sorted(Path(data, "raw").iterdir()):
        if folder.name in packs:
            found = held_out(data, folder.name)
        else:
            marked = sorted(one[1:] for one in distinct_posts(sorted(folder.glob("*.txt.gz"))))
            found = [post for _, post in marked[:POSTS_WITHOUT_PACK]]
        posts[folder.name] = found[0 if is_tuning else 1 :: 2]
    return posts


def piece(post, chance):
    """A short post, or a few words in a row from a longer one."""
    words = bare_words(readable(post))
    if len(words) <= SHORT[-1]:
        return post
    size = chance.choice(SHORT)
    start = chance.randrange(len(words) - size + 1)
    return " ".join(words[start : start + size])


def facts_of(text, guesser, evidence):
    """For each pack, and last for the likeliest language that has none."""
    words = bare_words(text)
    contest = Contest(words, telling_words(text), guesser)
    other = next((lang for lang in contest.languages() if lang not in evidence), "")
    rows = [
        Counter(dict(zip(LETTER_FACTS, contest.facts(lang), strict=True)))
        for lang in [*evidence, other]
    ]
    for row, one in zip(rows, evidence.values(), strict=False):
        for word in words:
            for name, value in one.facts(word):
                row[name] += value * scale_of(words)
    return rows


def fit(posts, normalizers):
    packs, guesser, chance = normalizers.languages, Guesser(), random.Random(0)
    evidence = {lang: Evidence(normalizers.for_language(lang).pack) for lang in packs}
    examples, labels = [], []
    for lang, texts in posts.items():
        for post in texts:
            if bare_words(text := readable(piece(post, chance))):
                examples.append(facts_of(text, guesser, evidence))
                labels.append(packs.index(lang) if lang in packs else len(packs))
    names = sorted({name for rows in examples for row in rows for name in row})
    facts = np.array([[[row[name] for name in names] for row in rows] for rows in examples])
    right = np.arange(len(labels)), np.array(labels)
    shares = (np.array([1] * len(packs) + [WEIGHT_OF_OTHERS]) / np.bincount(labels))[labels]
    shares /= shares.sum()

    def loss(weights):
        chances = softmax(facts @ weights, axis=1)
        own = (1 - WRONG_LABELS) * chances[right]
        total = own + WRONG_LABELS / chances.shape[1]
        slope = (shares * own / total) @ (facts[right] - np.einsum("nk,nkf->nf", chances, facts))
        cost = SHRINKAGE * weights @ weights - shares @ np.log(total)
        return cost, 2 * SHRINKAGE * weights - slope

    weights = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    lines = ["# Written by benchmarks/short_posts.py --fit."]
    lines += [f"{name} = {weight:.2f}" for name, weight in zip(names, weights, strict=True)]
    path = Path(stream_norm.languages.__file__).with_name(WEIGHTS_FILE)
    path.write_text("\n".join([*lines, ""]), encoding="utf-8")


def report(posts, normalizers):
    def edits(post, lang):
        return any(
            one.kind == "word" for one in normalizers.for_language(lang).normalize(post).edits
        )

    def chosen(post, default=None):
        return decide_language(post, None, normalizers.identifier, default)

    def reached(texts, lang):
        noisy = [post for post in texts if edits(post, lang)]
        right = sum(chosen(post) == lang for post in noisy)
        return f"{100 * right / len(noisy):.1f} of {len(noisy):,}" if noisy else ""

    def harmed(texts, lang, default=None):
        routed = [(post, chosen(post, default)) for post in texts]
        return 1000 * sum(one != lang and edits(post, one) for post, one in routed) / len(texts)

    print_heading(
        "Language",
        "Right pack, %: short posts that need an edit",
        "The same, with pieces of longer posts",
        "Edited by another pack, in 1,000: short posts",
        "All posts",
        "All posts, with the default",
    )
    for lang, texts in posts.items():
        chance = random.Random(0)
        short = [post for post in texts if len(bare_words(readable(post))) in SHORT]
        pieces = [piece(post, chance) for post in texts]
        pieces = [post for post in pieces if len(bare_words(readable(post))) in SHORT]
        harms = harmed(short, lang), harmed(texts, lang), harmed(texts, lang, lang)
        print_row(lang, reached(short, lang), reached(pieces, lang), *harms)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data")
    parser.add_argument("--fit", action="store_true")
    parser.add_argument("--tuning", action="store_true")
    options = parser.parse_args()
    normalizers = Normalizers(Settings())
    posts = read_posts(options.data, normalizers.languages, options.fit or options.tuning)
    (fit if options.fit else report)(posts, normalizers)


if __name__ == "__main__":
    main()
