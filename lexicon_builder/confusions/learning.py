"""All the contrasts of a pack, and how often each confusable word is meant for another."""

from collections import defaultdict
from math import log
from pathlib import Path
from typing import NamedTuple

import numpy as np
import orjson
from librt.vecs import vec
from mypy_extensions import i64
from numpy.typing import NDArray

from lexicon_builder.confusions.pairs import Origin, find_pairs, read_sets
from lexicon_builder.confusions.regression import (
    Integers,
    Learned,
    Uses,
    counted_rate,
    learn_contrast,
)
from lexicon_builder.confusions.shares import Shares
from lexicon_builder.language.classes import word_classes
from lexicon_builder.language.stream import Places, Stream
from lexicon_builder.recipe import Recipe
from lexicon_builder.sources.dictionaries import ACCEPTED
from lexicon_builder.sources.labels import Labels
from lexicon_builder.sources.texts import Texts
from lexicon_builder.sources.words import Words
from lexicon_builder.stages import cached, in_parallel
from stream_norm.pack.contrasts import (
    ANY_NAME,
    OFFSETS,
    WEIGHT_STEP,
    Contrasts,
    contrast_name,
    cues_of,
    look_of,
    pattern_of,
    seed_of,
)
from stream_norm.pack.vocabulary import WORD_CLASS
from stream_norm.tables.hashing import mixed
from stream_norm.tables.weights import Weights, make_weights

_MOST_USES = 30_000
# The uses of its rarer word that a pair needs for a contrast of its own.
_LEAST_USES = {Origin.READINGS: 100, Origin.SOUND: 300, Origin.PATTERN: 200, Origin.LISTED: 15}
_LEAST_PATTERN_USES = 300
# This many fill a table of one megabyte.
_MOST_WEIGHTS = 2**18 - 1
# A pair that only sounds alike is believed if this share of the uses of a word is written wrongly.
_SHOWN_RATE = 0.03
# Uses are put right, for the language model, where the word is this often meant for another.
_CORRECTED_SHARE = 0.01


class Confusion(NamedTuple):
    written: str
    meant: str
    origin: Origin
    # How often a writer who means the one writes the other, as far as the posts show.
    rate: float
    # The uses of the meant word for each use of the written one.
    ratio: float
    # Whether that was measured on these two words, and not on their pattern.
    is_own: bool
    # Of the uses of the written word, those that are meant for the other.
    share: float


class Confusions:
    def __init__(
        self, recipe: Recipe, texts: Texts, words: Words, gold: Labels, cache: Path
    ) -> None:
        """`texts` hold keys, with the listed words in their standard forms."""
        pairs = find_pairs(words, read_sets(recipe.confusions), gold) if recipe.confusions else {}

        def make(folder: Path) -> None:
            learner = _Learner(Stream(texts), words)
            contrasts, found = learner.learn(pairs, Shares(words, gold))
            np.save(folder / "weights.npy", contrasts.weights.slots)
            classes = dict(zip(learner.stream.words, learner.classes.tolist(), strict=True))
            stored = [contrasts.biases, list(map(tuple, found)), classes]
            (folder / "found").write_bytes(orjson.dumps(stored))
            Texts(folder).write("raw", learner.corrected(found, contrasts))
            Texts(folder).write("clean", texts.lines("clean"))

        self.contrasts = Contrasts({}, Weights(np.zeros(2, np.uint16)))
        self.found: list[Confusion] = []
        self.classes: dict[str, int] = {}
        # The same texts, with the surest errors put right.
        self.texts = texts
        if pairs:
            inputs = (texts.digest, sorted(pairs.items()), gold)
            folder = cached(cache, "Learning contrasts", inputs, make)
            biases, rows, self.classes = orjson.loads((folder / "found").read_bytes())
            self.contrasts = Contrasts(biases, Weights(np.load(folder / "weights.npy")))
            self.found = [Confusion(*row) for row in rows]
            self.texts = Texts(folder)


class _Learner:
    def __init__(self, stream: Stream, words: Words) -> None:
        self.stream = stream
        self.classes = word_classes(stream)
        self._words = words
        self._symbols = words.spelling.symbols
        is_name = [
            words.status.get(word) != ACCEPTED
            and words.capital_share(word) > 0.5
            and not (word in words.standard and words.spelling.conventions.capitalised_nouns)
            for word in stream.words
        ]
        self._name_places = np.flatnonzero(np.array(is_name)[stream.ids])
        self._looks = np.array(
            [
                look_of(word, 0, len(word), one << 8 * WORD_CLASS)
                for word, one in zip(stream.words, self.classes.tolist(), strict=True)
            ]
        )

    def learn(
        self, pairs: dict[tuple[str, str], Origin], shares: Shares
    ) -> tuple[Contrasts, list[Confusion]]:
        groups = self._groups(pairs)

        def learn_one(names: list[str]) -> Learned:
            group = groups[names[0]]
            first, second = (
                self._uses(list(dict.fromkeys(side))) for side in zip(*group, strict=True)
            )
            origin = max(pairs[min(pair), max(pair)] for pair in group)

            def least_rate(meant: str, written: str, *uses: Uses) -> float:
                if len(group) > 1:
                    return 0.0
                labelled = shares.labelled_rate(written, meant, self._ratio(meant, written))
                return max(labelled, counted_rate(*uses) if origin == Origin.LISTED else 0.0)

            one, other = group[0]
            least = least_rate(one, other, first, second), least_rate(other, one, second, first)
            return learn_contrast(first, second, origin != Origin.READINGS, least)

        found: list[Confusion] = []
        kept: dict[str, Learned] = {}
        for name, learned in zip(groups, in_parallel(learn_one, groups, 1), strict=True):
            for one, other in groups[name]:
                origin, is_own = pairs[min(one, other), max(one, other)], len(groups[name]) == 1
                for meant, written, rate in zip(
                    (one, other), (other, one), learned.rates, strict=True
                ):
                    # An error makes a word commoner in posts than in edited text, and not rarer.
                    is_doubtful = is_own and origin != Origin.LISTED
                    if is_doubtful and self._informality(written) < self._informality(meant):
                        rate = 0.0
                    if origin > Origin.SOUND or (origin == Origin.SOUND and rate >= _SHOWN_RATE):
                        ratio = self._ratio(meant, written)
                        share = shares.of(written, meant, rate, ratio)
                        found.append(Confusion(written, meant, origin, rate, ratio, is_own, share))
                        kept[name] = learned
                if origin == Origin.READINGS:
                    kept[name] = learned
        return _packed(kept), found

    def _groups(self, pairs: dict[tuple[str, str], Origin]) -> dict[str, list[tuple[str, str]]]:
        """The pairs of each contrast. Those too rare for their own go by their pattern."""
        groups: dict[str, list[tuple[str, str]]] = {}
        patterns: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for pair, origin in sorted(pairs.items()):
            one, other = sorted(pair, key=self._symbols)
            if min(map(self._count, pair)) >= _LEAST_USES[origin]:
                groups[contrast_name(self._symbols(one), self._symbols(other))] = [(one, other)]
            elif origin >= Origin.PATTERN:
                ends = pattern_of(self._symbols(one), self._symbols(other))
                patterns[contrast_name(*sorted(ends))].append(
                    (one, other) if ends[0] < ends[1] else (other, one)
                )
        for name, group in patterns.items():
            uses = [sum(map(self._count, set(side))) for side in zip(*group, strict=True)]
            if len(group) > 1 and min(uses) >= _LEAST_PATTERN_USES:
                groups[name] = group
        return groups

    def _places(self, symbols: str) -> Places:
        return self._name_places if symbols == ANY_NAME else self.stream.places(symbols)

    def _count(self, word: str) -> int:
        return len(self._places(self._symbols(word)))

    def _informality(self, word: str) -> float:
        is_raw = self._places(self._symbols(word)) < self.stream.raw_size
        return float((is_raw.sum() + 1) / ((~is_raw).sum() + 1))

    def _ratio(self, meant: str, written: str) -> float:
        """In the posts. General frequencies stand in where those have few uses."""
        raw_size = self.stream.raw_size

        def uses(word: str) -> float:
            seen = int((self._places(self._symbols(word)) < raw_size).sum())
            return (
                seen + 0.3 * raw_size * 10 ** (self._words.frequency(word) - 9) * (seen < 50) + 0.1
            )

        return uses(meant) / uses(written)

    def _cues(
        self, places: Places, sizes: Integers | int, without_commas: NDArray[np.bool_] | None = None
    ) -> Integers:
        around = [places + offset + (sizes - 1) * (offset > 0) for offset in OFFSETS]
        if without_commas is not None:
            commas = self.stream.places(",")
            for side in (-1, 1):
                is_dropped = without_commas & np.isin(around[OFFSETS.index(side)], commas)
                for number, offset in enumerate(OFFSETS):
                    around[number] += side * is_dropped * (offset * side > 0)
        looks = self._looks[self.stream.ids.take(np.column_stack(around), mode="clip")]
        return np.array([list(cues_of(vec[i64](row))) for row in looks.tolist()], np.int64)

    def _uses(self, side: list[str]) -> Uses:
        symbols = list(map(self._symbols, side))
        found = list(map(self._places, symbols))
        sizes = np.repeat([len(one.split()) for one in symbols], list(map(len, found)))
        places = np.concatenate(found)
        sample = np.random.default_rng(0).permutation(len(places))[:_MOST_USES]
        is_raw = places[sample] < self.stream.raw_size
        # Careless writers leave commas out, so half of the edited uses lose theirs.
        cues = self._cues(places[sample], sizes[sample], ~is_raw & (sample % 2 == 0))
        return Uses(cues, is_raw, len(places) / len(sample))

    def corrected(self, found: list[Confusion], contrasts: Contrasts) -> list[str]:
        replacements: dict[int, str] = {}
        for one in sorted(found, key=lambda one: one.share):
            written, meant = self._symbols(one.written), self._symbols(one.meant)
            contrast = contrasts.between(written, meant)
            if one.share >= _CORRECTED_SHARE and contrast and " " not in written:
                places = self.stream.places(written)
                places = places[places < self.stream.raw_size]
                least = 1 - log(one.share / (1 - one.share))
                for place, cues in zip(
                    places.tolist(), self._cues(places, 1).tolist(), strict=True
                ):
                    if contrast.evidence(vec[i64](cues)) > least:
                        replacements[place] = meant
        return self.stream.raw_lines(replacements)


def _packed(contrasts: dict[str, Learned]) -> Contrasts:
    """One table of the weights that matter most."""
    owners = np.repeat(
        [seed_of(name) for name in contrasts], [len(one.cues) for one in contrasts.values()]
    )
    cues, weights, merits = (
        np.concatenate([np.zeros(0, np.int64), *[one[field] for one in contrasts.values()]])
        for field in range(3)
    )
    steps = np.round(weights / WEIGHT_STEP).astype(np.int64)
    best = np.argsort(-merits, kind="stable")
    best = best[steps[best] != 0][:_MOST_WEIGHTS]
    keys = np.array(list(map(mixed, owners[best].tolist(), cues[best].tolist())), np.int64)
    biases = {name: round(one.bias, 2) for name, one in contrasts.items()}
    return Contrasts(biases, make_weights(keys, steps[best]))
