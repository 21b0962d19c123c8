"""Scores on gold, as defined for MultiLexNorm."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from lexicon_builder.sources.labels import GoldPost
from stream_norm.normalizer import Normalizer
from stream_norm.pack.spelling import Spelling, word_key
from stream_norm.text.edits import apply_to_tokens
from stream_norm.text.shapes import follow, shape_of

FOLDS = 5
_CLOSING = re.compile(r"[.,!?;:)…،؟]+")

System = Callable[[list[str]], list[str]]


@dataclass
class Score:
    tokens: int = 0
    needed: int = 0
    made: int = 0
    right: int = 0
    # Tokens that were correct and have been changed.
    broken: int = 0

    @property
    def error_reduction(self) -> float:
        return _per_cent(self.right - self.broken, self.needed)

    @property
    def precision(self) -> float:
        return _per_cent(self.right, self.made)

    @property
    def recall(self) -> float:
        return _per_cent(self.right, self.needed)

    def add(self, system: System, posts: Iterable[GoldPost], ignore_case: bool = False) -> "Score":
        for post in posts:
            results = system([token for token, _ in post])
            for (token, gold), result in zip(post, results, strict=True):
                if ignore_case:
                    token, gold, result = token.lower(), gold.lower(), result.lower()
                self.tokens += 1
                self.needed += gold != token
                self.made += result != token
                self.right += result == gold != token
                self.broken += result != gold == token
        return self


def _per_cent(part: int, whole: int) -> float:
    return 100 * part / whole if whole else 0.0


def lookup(table: dict[str, str]) -> System:
    return lambda tokens: [table.get(token, token) for token in tokens]


def caseless_lookup(table: dict[str, str]) -> System:
    """A lookup in lower case, whose results follow the writer's case."""

    def replaced(token: str) -> str:
        key = word_key(token)
        return follow(token, shape_of(token), table[key]) if key in table else token

    return lambda tokens: list(map(replaced, tokens))


def as_live_text(normalizer: Normalizer) -> System:
    """Scores the path that posts take: the tokens are joined as prose, and tokenized anew."""

    def system(tokens: list[str]) -> list[str]:
        text, starts = "", []
        for token in tokens:
            if text and not (_CLOSING.fullmatch(token) or text.endswith("(")):
                text += " "
            starts.append(len(text))
            text += token
        return apply_to_tokens(tokens, starts, normalizer.normalize(text).edits)

    return system


def most_frequent_replacement(posts: Iterable[GoldPost]) -> System:
    """The MFR baseline: each token becomes its most frequent gold."""
    golds: dict[str, Counter[str]] = defaultdict(Counter)
    for post in posts:
        for token, gold in post:
            golds[token][gold] += 1
    return lookup({token: counts.most_common(1)[0][0] for token, counts in golds.items()})


def splits(posts: list[GoldPost]) -> Iterator[tuple[list[GoldPost], list[GoldPost]]]:
    """The posts to train on and to score in each fold, by post number."""
    for fold in range(FOLDS):
        yield [post for at, post in enumerate(posts) if at % FOLDS != fold], posts[fold::FOLDS]


def words_of(posts: Iterable[GoldPost], spelling: Spelling) -> set[str]:
    """Every run of letters that normalizing the posts can look up."""
    keys = {word_key(token) for post in posts for token, _ in post}
    keys |= {letters for key in keys for letters in re.findall(r"[^\W\d_]+", key)}
    return keys | {clitic + key for key in keys for clitic in spelling.conventions.clitics}
