"""All that the builder knows about a word and its candidates, as rows for the ranker."""

from collections import Counter
from math import nan
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexicon_builder.mining.pairs import Pair
from lexicon_builder.models.noise import fit_noise
from lexicon_builder.sources.census import UNUSED
from lexicon_builder.sources.dictionaries import ACCEPTED
from lexicon_builder.sources.labels import Labels, changes
from lexicon_builder.study import Study
from stream_norm.candidates import features
from stream_norm.candidates.features import Describer
from stream_norm.candidates.generators import METHODS, Search, first_method, propose
from stream_norm.candidates.unseen import LONGEST_WORD, SHORTLIST
from stream_norm.pack.language_model import UNKNOWN
from stream_norm.pack.spelling import has_digit, shorten_runs

LABEL_FEATURES = [
    "gold uses",
    "gold kept",
    "gold count",
    "gold share",
    "other gold uses",
    "other gold share",
    "written share",
    "written kept",
    "blended share",
    "times a gold result",
]
WORD_FEATURES = [
    "status",
    "standard",
    "general frequency",
    "foreign frequency",
    "foreign lead",
    "compound",
    "vowel share",
    "posts",
    "clean uses",
    "informality",
    "capital share",
    "upper share",
    "neighbours capitalised",
    "neighbours standard",
    "nearest cosine",
]
PAIR_FEATURES = [
    "result standard",
    "result capital share",
    "result words",
    "result cohesion",
    "frequency gain",
    "expected share",
    "is prefix",
    "other meaning",
    "cosine",
    "cosine lead",
    "bertaglia",
    "htait",
    "context fit",
    "context fit lead",
]
FEATURES = ["source", *features.FEATURES, *LABEL_FEATURES, *WORD_FEATURES, *PAIR_FEATURES]
_SHORTLIST = 8
_MINED_PER_WORD = 2
# A written label counts as this many uses in gold.
_WRITTEN_USES = 4
# Known wins: a standard word is only checked for a lost accent, and a frequent one for a rewrite.
_REWRITTEN_FREQUENCY = 3.0


class Query(NamedTuple):
    """A word to describe. The ranker also learns from words with part of their evidence hidden."""

    word: str
    source: int = 0
    hide_written: bool = False
    hide_corpus: bool = False


class Described(NamedTuple):
    texts: list[str]
    methods: list[str]
    rows: NDArray[np.float32]


NOTHING = Described([], [], np.zeros((0, len(FEATURES)), dtype=np.float32))


class Evidence:
    def __init__(self, study: Study, gold: list[Labels], teaching: Labels) -> None:
        """`gold` is for lookups, the main set first. It and `teaching` train the channel."""
        self._study = study
        self._words = words = study.words
        self._gold = gold[0] if gold else {}
        self._other_gold = gold[1:]
        self._results = Counter(text for labels in gold for _, text, _ in changes(labels))
        self.noise = fit_noise([teaching, *reversed(gold)], study.recipe.rewrites, words.spelling)
        self._deep = Search(words.spelling, words.targets, study.index, self.noise, depth=2)
        self._shallow = Search(words.spelling, words.targets, study.index, self.noise, depth=1)
        self._describer = Describer(self._deep, study.morphology, self.noise.costs, study.letters)

    def describe(self, query: Query) -> Described:
        word = query.word
        written = {} if query.hide_written else self._study.written.get(word, {})
        gold = self._gold.get(word, {})
        other: Counter[str] = Counter()
        for labels in self._other_gold:
            other.update(labels.get(word, {}))
        mined = [] if query.hide_corpus else self._study.mined_by_word.get(word, [])
        proposals, methods = self._propose(query, [*gold, *written, *other], mined)
        if not proposals:
            return NOTHING
        rows = self._describer.describe(word, proposals)
        uses, other_uses = sum(gold.values()), other.total()
        trust = _WRITTEN_USES if written else 0
        about_word = self._about_word(word, query.hide_corpus)
        about_pairs = self._about_pairs(query, list(proposals), rows)
        for text, row, about_pair in zip(proposals, rows, about_pairs, strict=True):
            row.insert(0, query.source)
            row += [
                uses,
                gold.get(word, 0) / uses if uses else nan,
                gold.get(text, 0),
                gold.get(text, 0) / uses if uses else nan,
                other_uses,
                other[text] / other_uses if other_uses else nan,
                written.get(text, 0.0) if written else nan,
                written.get(word, 0.0) if written else nan,
                (gold.get(text, 0) + trust * written.get(text, 0.0)) / (uses + trust or nan),
                self._results[text],
                *about_word,
                *about_pair,
            ]
        return Described(list(proposals), methods, np.array(rows, dtype=np.float32))

    def _propose(
        self, query: Query, listed: list[str], mined: list[tuple[str, Pair]]
    ) -> tuple[dict[str, int], list[str]]:
        word, words = query.word, self._words
        short = shorten_runs(word)
        seen = word in words.raw and not query.hide_corpus
        if not words.spelling.may_change(word) or " " in word or len(short) > LONGEST_WORD:
            methods = []
        elif word in words.standard and not self._is_lowered_name(word):
            frequent = words.frequency(word) >= _REWRITTEN_FREQUENCY
            is_open = frequent and not self._study.recipe.obey_exceptions
            methods = ["accents", "rewrite"] if is_open else ["accents"]
        else:
            methods = METHODS
        methods = [method for method in methods if method not in self._study.recipe.without]
        deep = seen and word not in words.standard
        generated = propose(short, self._deep if deep else self._shallow, methods)
        size = _SHORTLIST if seen or listed else SHORTLIST + 1
        proposals = dict(self._describer.shortlist(word, generated, size))
        named = {text: first_method(bits) for text, bits in proposals.items()}
        for method, pair in [] if has_digit(word) else mined[:_MINED_PER_WORD]:
            named.setdefault(pair.standard, method)
        named |= {text: "lexicon" for text in listed if text != word}
        return {text: generated.get(text, 0) for text in named}, list(named.values())

    def _is_lowered_name(self, word: str) -> bool:
        """A dictionary has it as a name, but nobody writes it so: `wil`, `andre`."""
        words = self._words
        return words.status[word] != ACCEPTED and 0 <= words.capital_share(word) < 0.3

    def _about_word(self, word: str, hide_corpus: bool) -> list[float]:
        words, study = self._words, self._study
        general = 0.0 if hide_corpus else words.general_frequency(word)
        foreign = words.foreign_frequency(word)
        row = [
            words.status.get(word, 0),
            word in words.standard,
            general,
            foreign,
            foreign - general if foreign else nan,
            study.morphology.is_compound(word),
            sum(map(words.spelling.vowels.occur_in, word)) / len(word),
        ]
        raw, clean = words.raw.get(word, UNUSED), words.clean.get(word, UNUSED)
        if hide_corpus or raw.uses + clean.uses == 0:
            return [*row, 0, 0, nan, nan, nan, nan, nan, nan]
        share = words.capital_share(word)
        return [
            *row,
            raw.posts,
            clean.uses,
            words.informality(word),
            share if share >= 0 else nan,
            raw.upper / raw.inside if raw.inside else nan,
            *study.neighbourhoods.get(word, (nan, nan, nan)),
        ]

    def _about_pairs(
        self, query: Query, texts: list[str], described: list[list[float]]
    ) -> list[list[float]]:
        word, words, study = query.word, self._words, self._study
        known = "" if query.hide_corpus else word
        own_frequency = words.frequency(known)
        symbols = [words.spelling.symbols(text) for text in texts]
        cosines = [study.mined.cosine(known, one.partition(" ")[0]) for one in symbols]
        fits = self._context_fits(known, symbols)
        best_cosine = max((cosine for cosine in cosines if cosine == cosine), default=nan)
        scores = {(m, pair.standard): pair.score for m, pair in study.mined_by_word.get(known, [])}
        rows: list[list[float]] = []
        for number, text in enumerate(texts):
            cost, frequency = (described[number][column] for column in _COST_AND_FREQUENCY)
            parts = symbols[number].split()
            trigrams = study.trigrams
            cohesion = nan
            if len(parts) > 1:
                apart = sum(map(trigrams.baseline, parts))
                cohesion = trigrams.baseline(symbols[number]) - apart
            rows.append(
                [
                    all(part in words.standard for part in parts),
                    words.capital_share(parts[-1]),
                    len(parts),
                    cohesion,
                    frequency - own_frequency,
                    frequency - own_frequency - cost,
                    text.startswith(word) - word.startswith(text),
                    word not in words.standard and study.mined.meanings.differ(word, text),
                    cosines[number],
                    cosines[number] - best_cosine,
                    scores.get(("bertaglia", text), 0.0),
                    scores.get(("htait", text), 0.0),
                    fits[number],
                    fits[number] - max(fits),
                ]
            )
        return rows

    def _context_fits(self, word: str, candidates: list[str]) -> list[float]:
        """How much better than an unknown word each candidate fits where the posts use `word`."""
        contexts = self._study.filling.contexts.get(word)
        if not contexts:
            return [nan] * len(candidates)
        trigrams = self._study.filling.trigrams
        score = trigrams.model.score
        unknown, *fits = (
            sum([score(f"{before} {symbols} {after}") for before, after in contexts])
            / len(contexts)
            - trigrams.baseline(symbols)
            for symbols in [UNKNOWN, *candidates]
        )
        return [fit - unknown for fit in fits]


_COST_AND_FREQUENCY = [features.FEATURES.index(name) for name in ("cost", "frequency")]
