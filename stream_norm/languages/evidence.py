"""How much a pack's knowledge of a word speaks for the pack's language."""

import tomllib
from importlib.resources import files
from typing import Final, final

from stream_norm.pack.pack import Pack
from stream_norm.pack.spelling import shorten_runs, squeeze, word_key
from stream_norm.pack.vocabulary import RARITY, STANDING, UNSEEN, VARIANT, trait
from stream_norm.tables.bounded import BoundedCache

WEIGHTS_FILE: Final = "weights.toml"
# Log odds, by the name of a fact. They hold for every language.
WEIGHTS: Final[dict[str, float]] = tomllib.loads(
    files("stream_norm.languages").joinpath(WEIGHTS_FILE).read_text("utf-8")
)
# A longer word is no better evidence.
_MOST_LETTERS: Final = 10
_CACHED_WORDS: Final = 10_000


@final
class Evidence:
    """It keeps only a pack's words, so the rest need not stay in memory."""

    def __init__(self, pack: Pack) -> None:
        self._vocabulary = pack.vocabulary
        self._lexicon = pack.lexicon
        self._spelling = pack.spelling
        self._scores: BoundedCache[float] = BoundedCache(_CACHED_WORDS)

    def has_script(self, text: str) -> bool:
        return self._spelling.letters.occur_in(text)

    def score(self, word: str) -> float:
        score = self._scores.get(word)
        if score is None:
            score = sum([WEIGHTS[name] * value for name, value in self.facts(word)], 0.0)
            self._scores.add(word, score)
        return score

    def facts(self, word: str) -> list[tuple[str, float]]:
        parts = self._spelling.split_elision(word_key(word))
        return [fact for part in parts for fact in self._facts(part)]

    def _facts(self, key: str) -> list[tuple[str, float]]:
        if not self.has_script(key):
            return [("other_script", 1.0)]
        letters = float(min(len(squeeze(key)), _MOST_LETTERS))
        key = self._unlengthened(key)
        vocabulary = self._vocabulary
        traits = vocabulary.traits(key)
        is_standard, is_used = vocabulary.is_standard(key), trait(traits, RARITY) != 0
        if is_standard:
            kinds = ["standard" if is_used else "standard_unused"]
        elif trait(traits, STANDING) == VARIANT:
            kinds, is_used = ["variant"], False
        else:
            kinds = ["slang" if is_used else "unseen" if traits == UNSEEN else "unused"]
        facts = [(f"{kinds[0]}_log_share", vocabulary.log_share(key))] if is_used else []
        if not is_standard and any(one.probability >= 0.5 for one in self._lexicon.candidates(key)):
            kinds.append("listed")
        for kind in kinds:
            facts += [(kind, 1.0), (f"{kind}_letters", letters)]
        return facts

    def _unlengthened(self, key: str) -> str:
        shorter = shorten_runs(key)
        if shorter == key or self._knows(key):
            return key
        return shorter if self._knows(shorter) else squeeze(key)

    def _knows(self, key: str) -> bool:
        return self._vocabulary.traits(key) != UNSEEN or self._lexicon.holds(key)
