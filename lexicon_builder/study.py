"""What is learned from a recipe's text before any gold is fitted."""

from functools import partial
from pathlib import Path

import numpy as np
import orjson

from lexicon_builder.confusions.learning import Confusions
from lexicon_builder.language.letters import fit_letter_model
from lexicon_builder.language.trigrams import Filling, final_trigrams
from lexicon_builder.language.vocabulary import make_vocabulary
from lexicon_builder.mining.mined import Mined
from lexicon_builder.mining.pairs import Pair
from lexicon_builder.recipe import Recipe
from lexicon_builder.sources.census import take_census
from lexicon_builder.sources.labelled import as_gold, read_labelled
from lexicon_builder.sources.labels import Labels, count_labels, read_kinds
from lexicon_builder.sources.preparation import prepare_texts
from lexicon_builder.sources.standard import check_results
from lexicon_builder.sources.words import Words
from lexicon_builder.stages import cached, step
from stream_norm.candidates.generators import index_keys
from stream_norm.candidates.morphology import Morphology
from stream_norm.tables.index import Index, build_index

# An unseen word is seldom a misspelling of a rarer word than these, and the index grows with them.
RUN_TIME_TARGETS = 40_000
_NEIGHBOURS = 10


class Study:
    def __init__(self, recipe: Recipe, data: Path, cache: Path) -> None:
        self.recipe = recipe
        self.texts = prepare_texts(recipe, data, cache)
        self.words = words = Words(recipe, data, self.texts, take_census(self.texts, cache), cache)
        self.written = words.written
        self.kinds = read_kinds(recipe.exceptions)
        if recipe.obey_exceptions:
            check_results(words)
        labelled = read_labelled(recipe.labelled, self.texts.lines("held-out-posts"))
        self.labelled = [post for post in labelled if not post.is_measured]
        self.mined = Mined(recipe, self.texts, words, cache)
        self.mined_by_word: dict[str, list[tuple[str, Pair]]] = {}
        found = [(method, pair) for method, pairs in self.mined.pairs.items() for pair in pairs]
        for method, pair in sorted(found, key=lambda entry: -entry[1].score):
            self.mined_by_word.setdefault(pair.noisy, []).append((method, pair))
        self.trusted: Labels = {
            noisy: {pair.standard: 1.0} for noisy, pair in self.mined.trusted().items()
        }
        self.labels = self.trusted | self.written
        self.filling = Filling(recipe, self.texts, words, self.labels, cache)
        gold = count_labels(map(as_gold, self.labelled), set())
        self.confusions = Confusions(recipe, self.filling.texts, words, gold, cache)
        self.trigrams = final_trigrams(recipe, self.confusions.texts, cache)
        self.neighbourhoods = self._neighbourhoods(cache)
        self.index = self._index(list(words.targets), cache)
        self.run_time_index = self._index(self.index.words[:RUN_TIME_TARGETS], cache)
        with step("Listing the vocabulary"):
            self.vocabulary = make_vocabulary(
                words,
                self.trigrams,
                self.written if recipe.obey_exceptions else self.labels,
                self.kinds,
                self.confusions.classes,
                recipe,
            )
        self.letters = fit_letter_model(recipe.spelling.alphabet, words.targets)
        self.morphology = Morphology(self.vocabulary, words.affixes, words.spelling)

    def _index(self, targets: list[str], cache: Path) -> Index:
        def make(folder: Path) -> None:
            index = build_index(targets, partial(index_keys, spelling=self.words.spelling))
            np.savez(folder / "index.npz", sizes=index.sizes, entries=index.entries)

        folder = cached(cache, "Indexing", (targets, self.recipe.spelling), make)
        with np.load(folder / "index.npz") as stored:
            return Index(targets, stored["sizes"], stored["entries"])

    def _neighbourhoods(self, cache: Path) -> dict[str, list[float]]:
        """The company that each non-standard word keeps: names, standard words or neither."""
        if not self.mined.vectors:
            return {}
        vectors, words = self.mined.vectors[0], self.words

        def make(folder: Path) -> None:
            noisy = [w for w in vectors.words if w in words.status and w not in words.standard]
            found = vectors.nearest(vectors.of(noisy), vectors.words, _NEIGHBOURS + 1)
            table = {
                word: [
                    sum(words.capital_share(other) > 0.5 for other, _ in nearest[1:]),
                    sum(other in words.standard for other, _ in nearest[1:]),
                    nearest[1][1],
                ]
                for word, nearest in zip(noisy, found, strict=True)
                if len(nearest) > 1
            }
            (folder / "table").write_bytes(orjson.dumps(table))

        inputs = (words.digest, vectors.matrix[:1].tolist())
        folder = cached(cache, "Finding neighbours", inputs, make)
        return dict(orjson.loads((folder / "table").read_bytes()))
