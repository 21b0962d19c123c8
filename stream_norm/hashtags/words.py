"""What a pack knows of the words that a tag may be made of, as facts that have weights."""

from collections.abc import Mapping
from typing import Final, final

from mypy_extensions import i64

from stream_norm.pack.language_model import END, START
from stream_norm.pack.pack import Pack
from stream_norm.pack.vocabulary import (
    FOREIGN,
    NAME,
    NOISE,
    RARITY,
    RARITY_STEP,
    STANDARD,
    STANDING,
    UNSEEN,
    VARIANT,
    has_origin,
    trait,
)
from stream_norm.tables.bounded import BoundedCache

Facts = list[tuple[str, float]]

# From this length on, words are alike.
_LONG: Final = 5
_YEAR: Final = 4
# For a pack with no model of letters: about what such a model gives a letter, as a log10.
_PLAIN_LETTER: Final = -1.15
# Tags are short, so a pair of words that is much likelier than chance is no better evidence.
_MOST_AFFINITY: Final = 3.0
_CACHED_WORDS: Final = 60_000
# Once in a million words.
_COMMON_RARITY: Final = round(6 / RARITY_STEP)


@final
class Word:
    """`symbol` is how the language model knows it, and empty if it does not."""

    def __init__(self, score: float, symbol: str, log_share: float) -> None:
        self.score = score
        self.symbol = symbol
        self.log_share = log_share
        # What the model gives it with no context; 0 until that is needed.
        self.alone = 0.0


UNKNOWN_WORD: Final = Word(0.0, "", 0.0)


@final
class Words:
    def __init__(self, pack: Pack, weights: Mapping[str, float]) -> None:
        self._vocabulary = pack.vocabulary
        self._lexicon = pack.lexicon
        self._targets = pack.targets
        self._letters = pack.letters
        self._model = pack.language_model
        self._weights = weights
        self._words: BoundedCache[Word] = BoundedCache(_CACHED_WORDS)
        self.start, self.end = Word(0.0, START, 0.0), Word(0.0, END, pack.vocabulary.log_share(END))
        self._unseen_biases = [self._weight(_rare("unseen", size)) for size in range(_LONG + 1)]
        self._unseen_letters = self._weight("unseen_letters")
        self._unseen_length = self._weight("unseen_length")

    def get(self, key: str) -> Word:
        word = self._words.get(key)
        if word is None:
            facts, word = self._looked_up(key)
            for name, value in facts:
                word.score += self._weight(name) * value
            self._words.add(key, word)
        return word

    def facts(self, key: str) -> Facts:
        return self._looked_up(key)[0]

    def is_common(self, key: str) -> bool:
        return 0 < trait(self._vocabulary.traits(key), RARITY) <= _COMMON_RARITY

    def is_common_name(self, key: str) -> bool:
        return has_origin(self._vocabulary.traits(key), NAME) and self.is_common(key)

    def unseen_score(self, key: str) -> float:
        """What `get` gives a word that the pack lacks, with less work."""
        score = self._unseen_biases[min(len(key), _LONG)] + self._unseen_length * len(key)
        return score + self._unseen_letters * self._log_letters(key)

    def affinity(self, first: Word, second: Word) -> float:
        """The log10 of how much likelier than chance it is that one follows the other."""
        if not (first.symbol and second.symbol):
            return 0.0
        if first.alone == 0.0:
            first.alone = self._model.score(first.symbol)
        together = self._model.score(f"{first.symbol} {second.symbol}")
        return min(together - first.alone - second.log_share, _MOST_AFFINITY)

    def _looked_up(self, key: str) -> tuple[Facts, Word]:
        """The word has no score yet."""
        traits = self._vocabulary.traits(key)
        word = self._as_modelled(key, traits)
        if key.isdigit():
            return [(_sized("number", min(len(key), _YEAR)), 1.0)], word
        is_standard = trait(traits, STANDING) == STANDARD
        if not word.symbol:
            kind = "unseen" if traits == UNSEEN else "unused" if is_standard else "stray"
            facts = [
                (_rare(kind, len(key)), 1.0),
                (f"{kind}_length", float(len(key))),
                (f"{kind}_letters", self._log_letters(key)),
            ]
        else:
            kind = "standard" if is_standard else "slang"
            if word.symbol != key:
                is_marked = word.symbol.isascii() != key.isascii() or "'" in word.symbol
                kind = "marked" if is_marked else "noisy"
            facts = [(_sized(kind, len(key)), 1.0), (f"{kind}_log_share", word.log_share)]
            if len(key) <= 2:
                facts.append(("short_log_share", word.log_share))
        if key in self._targets:
            facts.append(("common", 1.0))
        if has_origin(traits, NAME):
            facts.append(("name", 1.0))
        if has_origin(traits, FOREIGN):
            facts.append(("foreign", 1.0))
        return facts, word

    def _as_modelled(self, key: str, traits: i64) -> Word:
        """The model was trained on normalized posts, so it knows `dont` as `don't`."""
        if trait(traits, STANDING) == VARIANT or has_origin(traits, NOISE):
            for text, probability, _, _ in self._lexicon.candidates(key):
                if probability >= 0.5 and (rarity := trait(self._vocabulary.traits(text), RARITY)):
                    return Word(0.0, text, -RARITY_STEP * float(rarity))
        rarity = trait(traits, RARITY)
        return Word(0.0, key if rarity else "", -RARITY_STEP * float(rarity))

    def _log_letters(self, key: str) -> float:
        return self._letters.log_probability(key) or _PLAIN_LETTER * (len(key) + 1)

    def _weight(self, name: str) -> float:
        return self._weights.get(name, 0.0)


def _sized(kind: str, length: int) -> str:
    return f"{kind}_{min(length, _LONG)}"


def _rare(kind: str, length: int) -> str:
    """Few words of one or two letters are rare, so their kinds share a weight."""
    return "scrap" if length <= 2 else _sized(kind, length)
