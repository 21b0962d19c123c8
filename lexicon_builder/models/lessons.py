"""The ranker's training data: gold, labelled word types and synthetic noise, split into folds.

A fold's words are described with only the other folds' labels at hand, so that the ranker learns
how far a lookup can be trusted on text that it has not seen.
"""

from collections.abc import Callable
from itertools import islice
from math import sqrt
from typing import NamedTuple
from zlib import crc32

from lexicon_builder.models.evidence import NOTHING, Described, Evidence, Query
from lexicon_builder.models.ranker import Example
from lexicon_builder.models.synthetic import Misspeller
from lexicon_builder.sources.census import LEAST_POSTS, UNUSED
from lexicon_builder.sources.dictionaries import REJECTED
from lexicon_builder.sources.labels import GoldPost, Labels, count_labels, merged
from lexicon_builder.stages import in_parallel
from lexicon_builder.study import Study
from stream_norm.pack.spelling import shorten_runs, word_key
from stream_norm.text.tokenizer import tokenize
from stream_norm.text.tokens import NUMBER, PUNCTUATION, WORD

FOLDS = 10
# Beside real gold, a third of them is enough.
_TUNING_SENTENCES = 12_000
# Labelled words this rare stand in for the words that no corpus has.
_RARE_POSTS = 8
# Beside real gold, the other sources only fill the gaps.
_BESIDE_GOLD, _BESIDE_LABELS = 0.3, 0.5
# With no written labels, a common word counts as correct if no miner scores it this high.
_UNMINED_SCORE = 0.55
# A word is foreign if another language uses it this much more, on the Zipf scale.
_FOREIGN_LEAD = 1.5
# Planted typos teach what a slip looks like. Real posts teach how many unknown words are none.
_TYPOS, _TYPO_WEIGHT = 8_000, 0.3
# One name in so many is enough to learn from.
_NAME_SAMPLE = 3


class Fold(NamedTuple):
    examples: list[Example]
    # The words of the fold's posts, described as the pack will see them.
    words: dict[str, Described]


class Lessons:
    def __init__(
        self, study: Study, gold: list[list[GoldPost]], is_ranked: Callable[[str], bool]
    ) -> None:
        self._study = study
        self._is_ranked = is_ranked
        self._obeys = study.recipe.obey_exceptions
        self.gold = gold
        sentences = islice(
            study.texts.lines("tuning"), _TUNING_SENTENCES // (3 if gold and not self._obeys else 1)
        )
        misspeller = Misspeller(study.words, study.labels, study.confusions.found)
        self.synthetic = misspeller.posts(sentences)
        self.typos = misspeller.typos(_TYPOS * (self._obeys or not gold))
        self._phrases = {
            word_key(token) for posts in gold for post in posts for token, _ in merged(post)
        }
        self._phrases = {phrase for phrase in self._phrases if " " in phrase}
        self._types = self._names() | (self._written_types() or self._mined_types())

    def counts(self, posts: list[GoldPost]) -> Labels:
        labels = count_labels(posts, self._phrases)
        return {key: readings for key, readings in labels.items() if _is_editable(key)}

    def evidence(self) -> Evidence:
        """Evidence with all the labels at hand."""
        return Evidence(self._study, list(map(self.counts, self.gold)), self._study.labels)

    def folds(self) -> list[Fold]:
        return list(in_parallel(lambda numbers: self._fold(numbers[0]), range(FOLDS), 1))

    def _names(self) -> Labels:
        """Names and foreign words, which stay. Those that may lack an accent are left out."""
        words = self._study.words
        fold = words.spelling.fold
        folded = set(map(fold, words.targets))
        return {
            key: {key: 1.0}
            for key, usage in words.raw.items()
            if words.status.get(key) == REJECTED and fold(key) not in folded
            if (
                usage.inside >= 2 and usage.capitalised == usage.inside and key == shorten_runs(key)
            )
            or words.foreign_frequency(key) > words.general_frequency(key) + _FOREIGN_LEAD
            if crc32(key.encode()) % _NAME_SAMPLE == 0
        }

    def _written_types(self) -> Labels:
        """Where the lists are obeyed, those of their words that are a fair sample of the rest."""
        study = self._study
        return {
            key: shares
            for key, shares in study.written.items()
            if not self._obeys
            or (study.words.raw.get(key, UNUSED).posts >= LEAST_POSTS and key == shorten_runs(key))
        }

    def _mined_types(self) -> Labels:
        study, words = self._study, self._study.words
        if not study.trusted:
            return {}
        unmined = {
            key: {key: 1.0}
            for key, usage in words.raw.items()
            if usage.posts >= LEAST_POSTS and key in words.status and key not in words.standard
            if not any(
                pair.score >= _UNMINED_SCORE and study.mined.is_plausible(pair)
                for _, pair in study.mined_by_word.get(key, [])
            )
            if words.capital_share(key) > 0.5 or usage.posts > _RARE_POSTS
        }
        return unmined | study.trusted

    def _fold(self, number: int) -> Fold:
        study = self._study
        others = [
            self.counts([post for at, post in enumerate(posts) if at % FOLDS != number])
            for posts in self.gold
        ]
        teaching = {key: found for key, found in study.labels.items() if _fold_of(key) != number}
        evidence = Evidence(study, others, teaching)
        fold = Fold([], {})

        def learn(query: Query, readings: dict[str, float], weight: float) -> Described:
            if self._obeys:
                # The pack will never ask about these, and all its gold has one standard.
                if not (query.hide_written or self._is_ranked(query.word)):
                    return NOTHING
                query = query._replace(source=0)
            described = evidence.describe(query)
            total = sum(readings.values())
            if described.texts and weight:
                shares = [readings.get(text, 0.0) / total for text in described.texts]
                fold.examples.append(Example(described, shares, weight * sqrt(total), number))
            return described

        extra, weight = (
            len(self.gold),
            _BESIDE_GOLD if self.gold and not self._obeys else _BESIDE_LABELS if self.gold else 1.0,
        )
        for key, readings in self._types.items():
            if _fold_of(key) == number:
                learn(Query(key, extra, hide_written=True), readings, weight)
                if key in study.written and not self.gold:
                    learn(Query(key, extra), readings, weight)
                if 0 < study.words.raw.get(key, UNUSED).posts <= _RARE_POSTS:
                    learn(Query(key, extra, hide_written=True, hide_corpus=True), readings, weight)
        for key, word in self.typos.items():
            if _fold_of(key) == number and study.words.raw.get(key, UNUSED).posts < LEAST_POSTS:
                learn(Query(key, extra), {word: 1.0}, _TYPO_WEIGHT)
        synthetic = [self._pieces(post) for post in self.synthetic[number::FOLDS]]
        for key, readings in self.counts(synthetic).items():
            # Edited text has too few names and slang words to judge the common ones by.
            common = study.labels and study.words.raw.get(key, UNUSED).posts >= LEAST_POSTS
            labelled = key in self._types or (common and key not in study.words.standard)
            fold.words[key] = learn(Query(key, extra), readings, 0.0 if labelled else weight)
        for source, posts in enumerate(self.gold):
            for key, readings in self.counts(posts[number::FOLDS]).items():
                fold.words[key] = learn(Query(key, source), readings, weight if source else 1.0)
        for key, described in fold.words.items():
            rows = described.rows.copy()
            rows[:, 0] = 0
            fold.words[key] = described._replace(rows=rows)
        return fold

    def _pieces(self, post: GoldPost) -> GoldPost:
        """The post with its elisions split off, as the pack will see it."""
        split = self._study.words.spelling.split_elision
        pieces: GoldPost = []
        for token, gold in post:
            parts, gold_parts = split(token), split(gold)
            same = len(parts) == len(gold_parts)
            pieces += zip(parts, gold_parts, strict=True) if same else [(token, gold)]
        return pieces


def _fold_of(key: str) -> int:
    return crc32(key.encode()) % FOLDS


def _is_editable(key: str) -> bool:
    """Words, lone digits and the like of `b/c`; never a handle, a link or bare punctuation."""
    kinds = {token.kind for chunk in key.split() for token in tokenize(chunk)}
    if kinds == {NUMBER}:
        return len(key) == 1
    return WORD in kinds and kinds <= {WORD, PUNCTUATION}
