"""Htait, Fournier and Bellot 2018: the neighbours of seed words, filtered by sequence match."""

from difflib import SequenceMatcher

from lexicon_builder.mining.embeddings import Vectors
from lexicon_builder.mining.known_words import KnownWords
from lexicon_builder.mining.pairs import Meanings, Pair
from lexicon_builder.recipe import Embedding
from stream_norm.pack.spelling import shorten_runs

EMBEDDING = Embedding(corpus="noisy", model="skip-gram", window=1)
SEEDS = 3_500
NEIGHBOURS = 25
# The paper gives no threshold. This one still lets `u` match `you`.
LEAST_MATCH = 0.5
# The paper subtracts the whole antonym, which in a small corpus leaves little of the seed.
_ANTONYM_WEIGHT = 0.3


def mine(
    vectors: Vectors, words: KnownWords, meanings: Meanings, neighbours: int = NEIGHBOURS
) -> list[Pair]:
    """Pairs scored by the mean of their sequence match and their cosine."""
    seeds = [w for w in words.targets if w in vectors.number and w in words.standard][:SEEDS]
    queries = vectors.of(seeds)
    for query, seed in zip(queries, seeds, strict=True):
        opposites = [word for word in meanings.antonyms(seed) if word in vectors.number]
        if opposites:
            query -= _ANTONYM_WEIGHT * vectors.of(opposites).mean(axis=0)
    pairs: list[Pair] = []
    found = vectors.nearest(queries, vectors.words, neighbours + 1)
    for seed, nearest in zip(seeds, found, strict=True):
        for noisy, _ in nearest:
            if noisy != seed and noisy in words.status and noisy not in words.standard:
                fold = words.spelling.fold
                match = SequenceMatcher(None, fold(shorten_runs(noisy)), fold(seed)).ratio()
                if match >= LEAST_MATCH:
                    pairs.append(Pair(noisy, seed, (match + vectors.cosine(noisy, seed)) / 2))
    return pairs
