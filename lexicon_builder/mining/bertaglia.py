"""Bertaglia and Nunes 2016: neighbours in embedding space, scored by lexical similarity."""

from collections.abc import Iterable, Iterator

from rapidfuzz import process
from rapidfuzz.distance import LCSseq, Levenshtein

from lexicon_builder.mining.embeddings import Vectors
from lexicon_builder.mining.known_words import KnownWords
from lexicon_builder.mining.pairs import Pair
from stream_norm.pack.spelling import Spelling, shorten_runs

NEIGHBOURS = 25
LEXICAL_WEIGHT = 0.8
# The paper prunes rare words from its standard list; this is one use in 3 million words.
LEAST_FREQUENCY = 2.5
_EXPANSION_WORDS, _EXPANSION_SHORTLIST = 30_000, 10


def diacritical_symmetry(one: str, other: str, spelling: Spelling) -> int:
    """How many letters are aligned with themselves under another diacritic."""
    return sum(
        spelling.fold(one[edit.src_pos]) == spelling.fold(other[edit.dest_pos])
        for edit in Levenshtein.editops(one, other)
        if edit.tag == "replace"
    )


def lexical_similarity(one: str, other: str, spelling: Spelling) -> float:
    plain = one.isascii() and other.isascii()
    symmetry = 0 if plain else diacritical_symmetry(one, other, spelling)
    ratio = (LCSseq.similarity(one, other) + symmetry) / max(len(one), len(other))
    return min(ratio, 1.0) / max(Levenshtein.distance(one, other) - symmetry, 1)


def mine(
    ensemble: Iterable[Vectors], words: KnownWords, neighbours: int = NEIGHBOURS
) -> list[Pair]:
    """Every pair found by any of the models, with its highest score."""
    scores: dict[tuple[str, str], float] = {}
    for vectors in ensemble:
        for noisy, standard, score in _mine_one(vectors, words, neighbours):
            scores[noisy, standard] = max(score, scores.get((noisy, standard), 0.0))
    return [Pair(*key, score) for key, score in scores.items()]


def _mine_one(vectors: Vectors, words: KnownWords, neighbours: int) -> Iterator[Pair]:
    frequent = [w for w in vectors.words if words.targets.get(w, 0.0) >= LEAST_FREQUENCY]
    standards = [w for w in frequent if w in words.standard]
    others = [w for w in vectors.words if w in words.status and w not in words.standard]
    found = vectors.nearest(vectors.of(standards), others, neighbours)
    for standard, nearest in zip(standards, found, strict=True):
        for noisy, cosine in nearest:
            if noisy != standard:
                lexical = lexical_similarity(shorten_runs(noisy), standard, words.spelling)
                score = LEXICAL_WEIGHT * lexical + (1 - LEXICAL_WEIGHT) * cosine
                yield Pair(noisy, standard, score)


def expand(missing: list[str], words: KnownWords) -> Iterator[Pair]:
    """The expansion step: for words that are nobody's neighbour, the most similar standard word."""
    spelling = words.spelling
    standards = list(words.targets)[:_EXPANSION_WORDS]
    folded = [spelling.fold(word) for word in standards]
    for noisy in missing:
        short = shorten_runs(noisy)
        close = process.extract(
            spelling.fold(short),
            folded,
            scorer=Levenshtein.distance,
            score_cutoff=2,
            limit=_EXPANSION_SHORTLIST,
        )
        scored = [
            (lexical_similarity(short, standards[number], spelling), -number)
            for _, _, number in close
            if standards[number] != noisy
        ]
        if scored:
            similarity, rank = max(scored)
            yield Pair(noisy, standards[-rank], LEXICAL_WEIGHT * similarity)
