"""Fitting the table that restores letter case."""

from collections.abc import Sequence

import lightgbm
import numpy as np
from numpy.typing import NDArray

from lexicon_builder.models.context import aligned_gold
from lexicon_builder.sources.labels import GoldPost
from stream_norm.editing.casing import DIMENSIONS, case_cells
from stream_norm.editing.editor import Editor
from stream_norm.pack.spelling import word_key
from stream_norm.pack.vocabulary import Vocabulary
from stream_norm.text.edits import Edit
from stream_norm.text.shapes import LOWER, MIXED, TITLE, UPPER, shape_of

_SHAPES = {"lower": LOWER, "title": TITLE, "upper": UPPER}
_SETTINGS = {
    "objective": "multiclass",
    "num_class": 4,
    "num_leaves": 12,
    "learning_rate": 0.1,
    "min_data_in_leaf": 10,
    "lambda_l2": 1.0,
    "num_threads": 1,
    "verbose": -1,
}
_TREES = 80


class CaseChoices:
    """Collects the case that the gold gives to words in each cell."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._rows: list[tuple[int, int, float]] = []

    def add(self, editor: Editor, gold: GoldPost, weight: float) -> None:
        post = editor.read_tokens([token for token, _ in gold])
        answers = dict(aligned_gold(post, gold))
        edits: list[Edit | None] = [None] * len(post.units)
        for number, answer in answers.items():
            if word_key(answer) != word_key(post.text_at(number)):
                edits[number] = Edit(0, 0, "word", None, answer)
        cells = case_cells(post, edits, self._vocabulary)
        for number, answer in answers.items():
            if cells[number] >= 0:
                self._rows.append((cells[number], shape_of(answer.split()[0]), weight))

    def fit(self, restored: Sequence[str]) -> NDArray[np.uint8]:
        """For each cell, the shape to restore and its probability in per cent, or zeros."""
        if not self._rows:
            return np.zeros((0, 2), dtype=np.uint8)
        cells, shapes, weights = map(np.array, zip(*self._rows, strict=True))
        grid = np.indices(DIMENSIONS).reshape(len(DIMENSIONS), -1).T
        trees = lightgbm.train(
            _SETTINGS, lightgbm.Dataset(grid[cells], shapes, weight=weights), _TREES
        )
        chances = np.asarray(trees.predict(grid, num_threads=1))
        best, written = chances.argmax(axis=1), grid[:, 0]
        wanted = np.isin(best, [_SHAPES[name] for name in restored])
        wanted &= (best != written) & (written != MIXED)
        if "lower" not in restored:
            wanted &= written == LOWER
        table = np.column_stack([best, (chances.max(axis=1) * 100).round().clip(0, 99)])
        return np.asarray(table * wanted[:, None], dtype=np.uint8)
