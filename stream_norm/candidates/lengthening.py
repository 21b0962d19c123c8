"""Lengthening: the known words that a word may be once its repeated letters are cut."""

import re
from typing import Final, final

from mypy_extensions import i64

from stream_norm.candidates.morphology import Morphology
from stream_norm.pack.spelling import Spelling, shorten_runs, squeeze
from stream_norm.pack.vocabulary import (
    FOREIGN,
    NAME,
    NOISE,
    RARITY,
    RARITY_STEP,
    SLANG,
    STANDARD,
    STANDING,
    UNSEEN,
    VARIANT,
    Vocabulary,
    has_origin,
    trait,
)
from stream_norm.text.notation import one_of

_RUN: Final = re.compile(r"([^\W\d_])\1+")
# Each run doubles the forms to look up. Past this many, the rest are cut to one letter.
_MOST_RUNS: Final = 5
# `toooo` is `too` more often than `to`, though `to` is 15 times as common.
_DOUBLE_STRETCHED: Final = 25.0
# And a letter that is written twice is seldom meant once.
_DOUBLE_CUT: Final = 0.02
# The share of a corpus that is assumed for a word that the language model lacks.
_RARE: Final = 1e-7
_LEAST_SHARE: Final = 0.03
# The chance that an unknown word is cut right, since it may have a double letter of its own.
_UNKNOWN_BASE: Final = 0.8
# Laughter of one letter has a usual length: `kkkk`, `zzz`.
_LAUGHTER_LENGTHS: Final = (4, 3)


@final
class Lengthening:
    def __init__(self, vocabulary: Vocabulary, morphology: Morphology, spelling: Spelling) -> None:
        self._roman = re.compile(f"[clxvi]+(?:{one_of(spelling.notation.ordinals)})?")
        self._vowels = spelling.vowels
        self._vocabulary = vocabulary
        self._morphology = morphology

    def applies(self, key: str, traits: i64) -> bool:
        """To a letter written three times, and to slang whose last letter is doubled: `broo`."""
        if trait(traits, STANDING) == STANDARD or has_origin(traits, SLANG):
            return False
        if shorten_runs(key) != key:
            return True
        if len(key) < 4 or ord(key[-1]) != ord(key[-2]) or has_origin(traits, NAME | FOREIGN):
            return False
        base = self._vocabulary.traits(key[:-1])
        return trait(base, STANDING) == VARIANT or has_origin(base, SLANG | NOISE)

    def forms(self, key: str, traits: i64) -> dict[str, float]:
        """The likely ones, with their probabilities."""
        if len(squeeze(key)) == 1:
            usual = [key[:size] for size in _LAUGHTER_LENGTHS if size < len(key)]
            return dict.fromkeys(
                [form for form in usual if self._vocabulary.is_word(form)][:1], 1.0
            )
        longest = max([len(run[0]) for run in _RUN.finditer(key)], default=0)
        if longest == 3 and self._roman.fullmatch(key):
            return {}
        # Three letters may be meant: `ieee`, `stofffetzen`.
        if not longest or (
            longest == 3 and (has_origin(traits, NAME) or self._morphology.is_compound(key))
        ):
            return {}
        weights = {form: ease * self._share(form) for form, ease in _cuts(key).items()}
        total = sum(weights.values())
        if total:
            return {form: w / total for form, w in weights.items() if w / total >= _LEAST_SHARE}
        base = _RUN.sub(_cut_long_run, key)
        is_stretched = len(base) < len(key) and (longest > 3 or not base.endswith(key[-2:]))
        # Not `kjkjkkkk`, which is no word, nor `simkkkkk`, which ends in a laugh.
        is_word = len(base) > 2 and self._vowels.occur_in(base)
        laughs = not self._vowels.occur_in(key[-1]) and self._vocabulary.is_word(key[-4:])
        return {base: _UNKNOWN_BASE} if is_stretched and is_word and not laughs else {}

    def _share(self, form: str) -> float:
        traits = self._vocabulary.traits(form)
        if traits == UNSEEN or len(form) == 1:
            return 0.0
        if not (trait(traits, STANDING) or has_origin(traits, SLANG | NOISE | NAME | FOREIGN)):
            return 0.0
        rarity = trait(traits, RARITY)
        return float(10.0 ** (-RARITY_STEP * float(rarity))) if rarity else _RARE


def _cuts(key: str) -> dict[str, float]:
    """Each way to write the runs once or twice, with how readily a writer would stretch it so."""
    forms = {"": 1.0}
    position = 0
    for number, run in enumerate(_RUN.finditer(key)):
        head, letter = key[position : run.start()], run[1]
        eases = [_DOUBLE_CUT, 1.0] if len(run[0]) == 2 else [1.0, _DOUBLE_STRETCHED]
        forms = {
            form + head + letter * size: ease * eases[size - 1]
            for form, ease in forms.items()
            for size in range(1, 3 if number < _MOST_RUNS else 2)
        }
        position = run.end()
    cuts = {form + key[position:]: ease for form, ease in forms.items()}
    cuts.pop(key, None)
    return cuts


def _cut_long_run(run: re.Match[str]) -> str:
    return run[0] if len(run[0]) == 2 else run[1]
