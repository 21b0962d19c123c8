"""Fits which neighbours speak for which reading of a taught word, on top of the pack's models."""

from collections.abc import Callable
from dataclasses import replace
from math import exp, log
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from lexicon_builder.adapt.alignment import aligned
from lexicon_builder.adapt.answers import answered
from lexicon_builder.adapt.entries import is_often_right
from lexicon_builder.models.softmax import Floats, fit_softmax
from lexicon_builder.refresh.changes import with_entries
from lexicon_builder.refresh.fit import is_as_common_as
from lexicon_builder.refresh.service import Lists
from lexicon_builder.sources.labels import GoldPost
from stream_norm.decoding.context import neighbour_cues, symbols_near
from stream_norm.pack.lexicon import Candidate
from stream_norm.pack.pack import Pack
from stream_norm.pack.spelling import word_key
from stream_norm.words.word_types import WordTypes

# On a reading's weight in all contexts. A word that is often right changes only by its cues.
_PENALTY, _FIRM_PENALTY = 0.3, 10.0
# On a cue, and on one as common as `the`, which says less.
_CUE_PENALTY, _COMMON_CUE_PENALTY = 0.15, 0.6
_COMMON_SHARE = -2.5
# The pack's regression cases count as corrections, and as this many each, since all must hold.
_CASE_WEIGHT = 20
_ANYWHERE = ""
_LEAST_WEIGHT = 0.1
# The models may be surer than this against a reading, but a user's word can still outweigh them.
_LEAST_POSTERIOR = 0.0002
# A correction that is not yet followed this surely counts for more in the next round.
_ROUNDS, _SURE, _INSISTENCE = 3, 0.85, 3.0


class Option(NamedTuple):
    choice: int
    key: str
    text: str
    cues: list[str]
    score: float
    is_right: bool


def with_senses(
    pack: Pack, lists: Lists, entries: dict[str, list[Candidate]], corrections: list[GoldPost]
) -> Pack:
    """The pack with these entries, and with the cues that tell their readings apart."""
    draft = replace(pack, lexicon=with_entries(pack.lexicon, entries))
    cases = [aligned(post, result) for post, result in pack.cases.items()] * _CASE_WEIGHT
    weights = _fitted(_options(draft, lists, set(entries), corrections + cases), pack)
    cues = {name: dict(found) for name, found in pack.context.cues.items()}
    for (key, text, cue), weight in weights.items():
        if cue != _ANYWHERE and abs(weight) >= _LEAST_WEIGHT:
            found = cues.setdefault(f"{key}\t{text}", {})
            found[cue] = round(found.get(cue, 0.0) + weight, 2)
    shifted = {}
    for key, entry in entries.items():
        shifts = [
            weights.get((key, one.text, _ANYWHERE), 0.0) / pack.context.prior for one in entry
        ]
        odds = [one.probability * exp(shift) for one, shift in zip(entry, shifts, strict=True)]
        shifted[key] = [
            one._replace(probability=odd / sum(odds)) for one, odd in zip(entry, odds, strict=True)
        ]
    lexicon = with_entries(pack.lexicon, shifted)
    return replace(pack, lexicon=lexicon, context=replace(pack.context, cues=cues))


def _options(pack: Pack, lists: Lists, keys: set[str], corrections: list[GoldPost]) -> list[Option]:
    editor = lists.over(pack).editor
    assert editor.decoder is not None
    options: list[Option] = []
    for gold in corrections:
        post, answers = answered(editor, gold)
        numbers = editor.decoder.open_units(post)
        answers = [one for one in answers if one.key in keys and one.number in numbers]
        if not answers:
            continue
        posteriors = dict(zip(numbers, editor.decoder.posteriors(post, numbers), strict=True))
        symbols = symbols_near(post, numbers)
        for answer in answers:
            word = post.units[answer.number].word
            texts = [one.text for one in word.readings] if word else []
            if answer.reading in map(word_key, texts):
                choice, cues = len(options), neighbour_cues(post, symbols, answer.number)
                for text, posterior in zip(texts, posteriors[answer.number], strict=True):
                    score = log(max(posterior, _LEAST_POSTERIOR))
                    is_right = word_key(text) == answer.reading
                    options.append(Option(choice, answer.key, text, cues, score, is_right))
    return options


def _fitted(options: list[Option], pack: Pack) -> dict[tuple[str, str, str], float]:
    columns: dict[tuple[str, str, str], int] = {}
    cells = [
        (row, columns.setdefault((one.key, one.text, cue), len(columns)))
        for row, one in enumerate(options)
        for cue in (_ANYWHERE, *one.cues)
    ]
    if not cells:
        return {}
    matrix = csr_array((np.ones(len(cells)), tuple(zip(*cells, strict=True))))
    scores = np.array([one.score for one in options])

    def scorer(weights: Floats) -> tuple[Floats, Callable[[Floats], Floats]]:
        return scores + matrix @ weights, lambda slopes: np.asarray(matrix.T @ slopes)

    types = WordTypes(pack, True, {})

    def penalty(key: str, cue: str) -> float:
        if cue == _ANYWHERE:
            is_firm = is_often_right(types.get(key), pack.vocabulary)
            return _FIRM_PENALTY if is_firm else _PENALTY
        is_common = is_as_common_as(cue[1:], _COMMON_SHARE, pack.vocabulary)
        return _COMMON_CUE_PENALTY if is_common else _CUE_PENALTY

    choices = np.array([one.choice for one in options])
    chosen = np.array([float(one.is_right) for one in options])
    penalties = np.array([penalty(key, cue) for key, _, cue in columns])
    for _ in range(_ROUNDS):
        weights = fit_softmax(scorer, choices, chosen, np.zeros(len(columns)), penalties)
        odds = np.exp(scorer(weights)[0])
        chosen[odds < _SURE * np.bincount(choices, odds)[choices]] *= _INSISTENCE
    return dict(zip(columns, weights.tolist(), strict=True))
