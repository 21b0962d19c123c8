"""Fitting how much the prior, the language model, the facts and the neighbours each count."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from math import log

import numpy as np
from scipy.sparse import csr_array

from lexicon_builder.models.softmax import Floats, fit_softmax
from lexicon_builder.sources.labels import UNSURE, GoldPost, merged
from stream_norm.decoding.context import contrast_evidence, neighbour_cues, symbols_near
from stream_norm.decoding.facts import FACTS, PostFacts
from stream_norm.decoding.viterbi import window_scores
from stream_norm.editing.editor import Editor
from stream_norm.pack.language_model import LanguageModel
from stream_norm.pack.parameters import ContextWeights
from stream_norm.pack.spelling import word_key
from stream_norm.reading.post import Post

STARTING_WEIGHTS = ContextWeights(1.0, 1.0, {})
# The columns: three models, what synthetic gold has of its own, the facts, and then the cues.
_PRIOR, _MODEL, _CONTRAST, _SYNTHETIC, _FIRST_FACT = 0, 1, 2, 3, 5
_DENSE = _FIRST_FACT + 2 * len(FACTS)
_PENALTY, _CUE_PENALTY = 1.5, 4.0
# Public gold leaves many plain errors as they are, which would teach that the models count little.
_MODEL_PENALTY = 1_000.0
_LABELLED_MODEL_PENALTY = 30.0
# Labels overlook real-word errors too, so the fit is low where they are few.
_LEAST_CONTRAST = 0.55
# Gold has too few cases of these facts, so each starts at a weight, with a penalty of its own.
_BELIEFS = {
    "in capitals": (-2.0, 6.0),
    "capital inside a sentence": (-3.0, 6.0),
    "capital in a post with no other noise": (-1.5, 6.0),
    "capital on a word that often has one": (-1.5, 6.0),
    "capital beside a capital": (-1.0, 20.0),
    "capital in an edited post": (-3.5, 20.0),
    "a shouted letter that often stays": (-2.0, 6.0),
    "a letter after a number": (-5.0, 6.0),
    "a letter beside a sign": (-8.0, 6.0),
    "a letter with a full stop in a row": (-8.0, 6.0),
    "a letter near a kept letter": (-2.0, 6.0),
    "a letter in an edited post": (-2.0, 6.0),
    "a listed word that is often correct": (-1.5, 30.0),
    "a foreign word too, after a name or a number": (-3.0, 6.0),
    "a rare word": (-2.5, 20.0),
    "more noisy words": (0.9, 80.0),
    "a letter beside a noisy word": (1.0, 20.0),
}
# Labelled posts have too few real-word errors to say how much these tell against one.
_WEAK_FOR_CORRECT_WORDS = ("always", "an accent or apostrophe elsewhere")
_WEAK_PENALTY = 60.0
# About what the sets with real gold give the prior.
_LEAST_PRIOR = 0.7
_LEAST_CUE_USES, _LEAST_CUE_WEIGHT = 2, 0.1


def aligned_gold(post: Post, gold: GoldPost) -> Iterator[tuple[int, str]]:
    """The number and the gold of each unit that the gold has an answer for."""
    answers: dict[tuple[int, int], str] = {}
    start = 0
    for token, text in merged(gold):
        answers[start, start + len(token)] = text
        cut = token.find("'") + 1
        if 0 < cut < len(token) and text[:cut] == token[:cut]:
            answers[start + cut, start + len(token)] = text[cut:]
        start += len(token) + 1
    for number, unit in enumerate(post.units):
        answer = answers.get((post.starts[number], post.ends[number]))
        if answer is None and " " in post.text_at(number):
            answer = post.text_at(number)
        if unit.is_word and answer is not None and answer != UNSURE:
            yield number, answer


def without_synthetic_bias(weights: ContextWeights) -> ContextWeights:
    """Synthetic gold favours a change, as nearly all that is odd in it is an error."""
    facts = weights.facts | {"always": [min(w, 0.0) for w in weights.facts.get("always", [0, 0])]}
    return replace(weights, prior=max(weights.prior, _LEAST_PRIOR), facts=facts)


class ContextChoices:
    """Collects the choices that the decoder faces in gold posts."""

    def __init__(self, model: LanguageModel, is_labelled: bool) -> None:
        """`is_labelled` says that the main gold follows the standard, and so overlooks little."""
        self._model = model
        self._is_labelled = is_labelled
        self._options: list[tuple[dict[int, float], list[tuple[str, str]]]] = []
        self._choices: list[int] = []
        self._chosen: list[float] = []

    def add(
        self,
        editor: Editor,
        gold: GoldPost,
        weight: float,
        is_main: bool,
        is_synthetic: bool = False,
    ) -> None:
        """Only the main gold teaches cues, and whether a word such as `gonna` is written out."""
        post = editor.read_tokens([token for token, _ in gold])
        assert editor.words is not None and editor.decoder is not None
        units, ambiguous = post.units, editor.decoder.open_units(post)
        symbols, facts = symbols_near(post, ambiguous), PostFacts(post, editor.words.vocabulary)
        for number, answer in aligned_gold(post, gold):
            word = units[number].word
            if number not in ambiguous or word is None:
                continue
            if word.variant and not is_main and word_key(answer) == word.key:
                continue
            texts = [reading.text.lower() for reading in word.readings]
            # Where the right reading is missing, the right thing is to leave the word alone.
            right = texts.index(word_key(answer)) if word_key(answer) in texts else 0
            states = [reading.symbols for reading in word.readings]
            scores = window_scores(symbols, number + 1, states, self._model)
            shift = {_FIRST_FACT + fact: 1.0 for fact in facts.about(number)}
            if self._is_labelled and is_synthetic:
                shift[_SYNTHETIC + word.standard] = 1.0
            readings = editor.words.weighed_readings(word)
            evidence = contrast_evidence(post, number, readings)
            cues = neighbour_cues(post, symbols, number) if is_main else []
            choice = len(self._choices)
            for option, reading in enumerate(readings):
                dense = {
                    _PRIOR: log(reading.probability),
                    _MODEL: scores[option] - reading.baseline,
                    _CONTRAST: evidence[option] if evidence else 0.0,
                }
                names = [(f"{word.key}\t{reading.text}", cue) for cue in cues]
                self._options.append((dense | shift if option else dense, names))
                self._choices.append(choice)
                self._chosen.append(weight * (option == right))

    def fit(self, language_model_weight: float) -> ContextWeights:
        uses = Counter(name for _, names in self._options for name in names)
        common = [name for name, count in uses.items() if count >= _LEAST_CUE_USES]
        columns = {name: _DENSE + number for number, name in enumerate(common)}
        cells = [
            (row, column, value)
            for row, (dense, names) in enumerate(self._options)
            for column, value in [
                *dense.items(),
                *[(columns[n], 1.0) for n in names if n in columns],
            ]
        ]
        if not cells:
            return STARTING_WEIGHTS
        rows, places, values = zip(*cells, strict=True)
        matrix = csr_array((values, (rows, places)), (len(self._options), _DENSE + len(columns)))

        def scorer(weights: Floats) -> tuple[Floats, Callable[[Floats], Floats]]:
            return matrix @ weights, lambda slopes: np.asarray(matrix.T @ slopes)

        start = np.zeros(matrix.shape[1])
        start[:_SYNTHETIC] = (
            STARTING_WEIGHTS.prior,
            language_model_weight,
            STARTING_WEIGHTS.contrast,
        )
        penalty = np.where(np.arange(len(start)) < _DENSE, _PENALTY, _CUE_PENALTY)
        penalty[:_SYNTHETIC] = _LABELLED_MODEL_PENALTY if self._is_labelled else _MODEL_PENALTY
        for fact, belief in _BELIEFS.items():
            both = _FIRST_FACT + FACTS.index(fact) + np.array([0, len(FACTS)])
            start[both], penalty[both] = belief
        for fact in _WEAK_FOR_CORRECT_WORDS if self._is_labelled else ():
            penalty[_FIRST_FACT + len(FACTS) + FACTS.index(fact)] = _WEAK_PENALTY
        fitted = fit_softmax(
            scorer, np.array(self._choices), np.array(self._chosen), start, penalty
        )
        weights: list[float] = fitted.round(3).tolist()
        cues: dict[str, dict[str, float]] = {}
        for (reading, cue), column in columns.items():
            if abs(weights[column]) >= _LEAST_CUE_WEIGHT:
                cues.setdefault(reading, {})[cue] = weights[column]
        facts = {
            name: weights[_FIRST_FACT + n : _DENSE : len(FACTS)] for n, name in enumerate(FACTS)
        }
        if self._is_labelled:
            weights[_CONTRAST] = max(weights[_CONTRAST], _LEAST_CONTRAST)
        return ContextWeights(weights[_PRIOR], weights[_MODEL], facts, cues, weights[_CONTRAST])
