"""Word embeddings. Only this module knows gensim."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lexicon_builder.recipe import Embedding
from lexicon_builder.sources.census import LEAST_POSTS
from lexicon_builder.sources.texts import Texts, is_word
from lexicon_builder.stages import cached, in_parallel
from stream_norm.pack.spelling import word_key

# Small corpora get more passes, up to about this many tokens in all.
_TOKEN_BUDGET = 40_000_000
_LEAST_EPOCHS, _MOST_EPOCHS = 4, 15


class Vectors:
    """Unit vectors of words, most frequent first."""

    def __init__(self, words: list[str], matrix: NDArray[np.float32]) -> None:
        self.words = words
        self.matrix = matrix
        self.number = {word: number for number, word in enumerate(words)}

    def of(self, words: list[str]) -> NDArray[np.float32]:
        return self.matrix[[self.number[word] for word in words]]

    def cosine(self, one: str, other: str) -> float:
        """NaN if either word has no vector."""
        if one in self.number and other in self.number:
            return float(self.matrix[self.number[one]].dot(self.matrix[self.number[other]]))
        return np.nan

    def nearest(
        self, queries: NDArray[np.float32], among: list[str], count: int
    ) -> Iterator[list[tuple[str, float]]]:
        """For each query, the closest words of `among` with their cosines, closest first."""
        pool = self.of(among).T.copy()
        cut = max(len(among) - count, 0)
        for start in range(0, len(queries), 500):
            for cosines in queries[start : start + 500] @ pool:
                best = np.argpartition(cosines, cut)[cut:] if cut else np.arange(len(among))
                found = [(among[number], float(cosines[number])) for number in best]
                yield sorted(found, key=lambda pair: -pair[1])


def train_all(texts: Texts, embeddings: list[Embedding], cache: Path) -> list[Vectors]:
    """Each model is trained by a process of its own."""
    list(in_parallel(lambda one: len(train_vectors(texts, one[0], cache).words), embeddings, 1))
    return [train_vectors(texts, embedding, cache) for embedding in embeddings]


def train_vectors(texts: Texts, embedding: Embedding, cache: Path) -> Vectors:
    """Noisy is the posts; Clean is the posts' words alone; Hybrid adds edited text to Noisy."""

    def make(folder: Path) -> None:
        from gensim.models import Word2Vec

        corpus = folder / "corpus.txt"
        with corpus.open("w", encoding="utf-8") as file:
            for name in ("raw", "clean") if embedding.corpus == "hybrid" else ("raw",):
                for line in map(word_key, texts.lines(name)):
                    if embedding.corpus == "clean":
                        line = " ".join([s for s in line.split() if s.isalnum() or is_word(s)])
                    file.write(f"{line}\n")
        model = Word2Vec(
            vector_size=embedding.dimensions,
            window=embedding.window,
            sg=int(embedding.model == "skip-gram"),
            min_count=LEAST_POSTS,
            negative=5,
            # With more threads, no two runs would give the same vectors.
            workers=1,
        )
        model.build_vocab(corpus_file=str(corpus))
        if len(model.wv):
            size = model.corpus_total_words
            epochs = min(max(_TOKEN_BUDGET // size, _LEAST_EPOCHS), _MOST_EPOCHS)
            model.train(corpus_file=str(corpus), total_words=size, epochs=epochs)
        corpus.unlink()
        # Centring removes the direction that all rare words share.
        matrix = model.wv.vectors - model.wv.vectors.sum(axis=0) / max(len(model.wv), 1)
        matrix /= np.linalg.norm(matrix, axis=1, keepdims=True) + 1e-9
        np.save(folder / "matrix.npy", matrix)
        (folder / "words.txt").write_text("\n".join(model.wv.index_to_key), encoding="utf-8")

    title = f"Training {embedding.corpus} {embedding.model}"
    folder = cached(cache, title, (texts.digest, embedding), make)
    words = (folder / "words.txt").read_text(encoding="utf-8").split()
    return Vectors(words, np.load(folder / "matrix.npy"))
