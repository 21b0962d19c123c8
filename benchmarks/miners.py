"""The experiments of the two mining papers, on public gold.

Usage: python benchmarks/miners.py DATA
"""

import sys
from pathlib import Path

from corpora import print_heading, print_row, recipe_of

from lexicon_builder.commands.options import DEFAULT_CACHE
from lexicon_builder.mining.bertaglia import expand
from lexicon_builder.mining.mined import Mined
from lexicon_builder.mining.pairs import best_pairs
from lexicon_builder.recipe import Embedding
from lexicon_builder.scoring import as_live_text, caseless_lookup
from lexicon_builder.sources.labels import count_labels, read_norm
from lexicon_builder.study import Study
from stream_norm import Normalizer
from stream_norm.pack.spelling import word_key

CORPORA = ("noisy", "clean", "hybrid")


def mined_with(study, neighbours=25, **changes):
    recipe = study.recipe.model_copy(update=changes)
    return Mined(recipe, study.texts, study.words, DEFAULT_CACHE, neighbours)


def size_and_precision(pairs, gold):
    verdicts = [pair.standard in gold[noisy] for noisy, pair in pairs.items() if noisy in gold]
    return f"{len(pairs):,}", f"{100 * sum(verdicts) / len(verdicts):.1f} of {len(verdicts)}"


def htait(data):
    study = Study(recipe_of("en-unsupervised"), data, DEFAULT_CACHE)
    gold = count_labels(read_norm(data / "multilexnorm/en/dev.norm"), set())
    print_heading("Neighbours", "Pairs", "Right, %", "Trusted pairs", "Right, %")
    for neighbours in (5, 25, 50, 100):
        mined = mined_with(study, neighbours, without=["bertaglia"])
        found = (best_pairs(mined.pairs["htait"]), mined.trusted())
        print_row(neighbours, *[cell for one in found for cell in size_and_precision(one, gold)])
    print_row("Both miners", "", "", *size_and_precision(study.mined.trusted(), gold))


def bertaglia(data):
    study = Study(recipe_of("pt"), data, DEFAULT_CACHE)
    posts = read_norm(data / "gold/pt/ugcnormal-buscape.norm")

    def recall(name, system):
        fixed = {False: [], True: []}
        for post in posts:
            for (token, gold), result in zip(post, system([t for t, _ in post]), strict=True):
                if word_key(token) != word_key(gold):
                    real = word_key(token) in study.words.standard
                    fixed[real].append(word_key(result) == word_key(gold))
        print_row(
            name, *[f"{100 * sum(one) / len(one):.1f} of {len(one)}" for one in fixed.values()]
        )

    def as_lookup(pairs):
        return caseless_lookup({noisy: pair.standard for noisy, pair in pairs.items()})

    print_heading("Model", "Recall on non-words, %", "Recall on real words, %")
    for embedding in [Embedding(corpus=c, model=m) for m in ("skip-gram", "cbow") for c in CORPORA]:
        mined = mined_with(study, embeddings=[embedding], without=["htait"])
        recall(
            f"{embedding.model}, {embedding.corpus}",
            as_lookup(best_pairs(mined.pairs["bertaglia"])),
        )
    ensemble = best_pairs(study.mined.pairs["bertaglia"])
    recall("Ensemble", as_lookup(ensemble))
    keys = {word_key(token) for post in posts for token, _ in post if token.isalpha()}
    missing = sorted(keys - study.words.standard - set(ensemble))
    expansion = best_pairs(list(expand(missing, study.words)))
    recall("Ensemble and expansion", as_lookup(ensemble | expansion))
    recall("The shipped pack", as_live_text(Normalizer.load("pt")))


if __name__ == "__main__":
    htait(Path(sys.argv[1]))
    bertaglia(Path(sys.argv[1]))
