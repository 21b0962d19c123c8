"""Identifies a post's language by its letters and, where they leave doubt, by the packs' words.

A pack is asked only when its language is in question, because the first question loads it.
"""

from collections.abc import Callable, Collection, Iterator
from itertools import chain
from math import exp, log, sqrt
from typing import Final, final

from stream_norm.languages.evidence import WEIGHTS, Evidence
from stream_norm.languages.guesser import (
    ENOUGH_CHARACTERS,
    LEAST_CHANCE,
    Guesser,
    bare_words,
    has_letters,
    telling_words,
)
from stream_norm.languages.tags import UNDETERMINED
from stream_norm.text.plain import PlainPost, is_plain

_SURE: Final = 0.5
# The model is overconfident on a few words: "im trollin u lmao" is German at 1.0.
_FEW_WORDS: Final = 5
_SURE_OF_FEW_WORDS: Final = 0.8
_MOST_WORDS: Final = 12
_FAINTEST_CHANCE: Final = 0.0005
# Markup takes several times the room of the text that it holds.
_ENOUGH_WITH_MARKUP: Final = 10 * ENOUGH_CHARACTERS
# The rest are log odds. The lead that ends the search for a better pack.
_CLEAR_LEAD: Final = 2.0
# How far behind by its letters a language may be, and still have its pack asked.
_FARTHEST_BEHIND: Final = 4.0
# The lead that overrules an expected language. Only a language with a pack can edit wrongly.
_LEAD_WITH_PACK: Final = 4.0
_LEAD_WITHOUT_PACK: Final = 1.0


@final
class Contest:
    """The log odds of languages for one post. Words count less the more of them there are."""

    def __init__(self, text: str, guesser: Guesser) -> None:
        self.words = bare_words(text)[:_MOST_WORDS]
        self.scale = 1 / sqrt(max(len(self.words), 1))
        self._guesser = guesser
        self._telling = " ".join(telling_words(text))
        self.chances = guesser.guess(self._telling)
        self._word_chances = [guesser.guess_word(word) for word in self.words]

    def languages(self) -> list[str]:
        """Those that the letters suggest, the likeliest first."""
        found = {lang for chances in [self.chances, *self._word_chances] for lang in chances}
        return [lang for _, lang in sorted([(-self.by_letters(lang), lang) for lang in found])]

    def outsiders(self, likely: list[str]) -> Iterator[str]:
        """Those that the letters only allow. The model has seen little of any language's slang."""
        for lang in self._guesser.guess(self._telling, _FAINTEST_CHANCE):
            if lang not in likely:
                yield lang

    def letter_facts(self, lang: str) -> list[tuple[str, float]]:
        logs = [log(1 + one.get(lang, 0.0) / LEAST_CHANCE) for one in self._word_chances]
        return [
            ("post_chance", self.chances.get(lang, 0.0) / self.scale),
            ("word_log_chance", sum(logs, 0.0) * self.scale),
        ]

    def by_letters(self, lang: str) -> float:
        return sum([WEIGHTS[name] * value for name, value in self.letter_facts(lang)], 0.0)

    def by_pack(self, evidence: Evidence | None) -> float:
        if evidence is None:
            return 0.0
        return sum([evidence.score(word) for word in self.words], 0.0) * self.scale


@final
class Identifier:
    """Names the language of a post, out of 176, or says that it is unsure.

    `has_pack` and `evidence_of` take a language. One that is not `allowed` is called `und`.
    """

    def __init__(
        self,
        has_pack: Callable[[str], bool],
        evidence_of: Callable[[str], Evidence | None],
        allowed: Collection[str] = (),
    ) -> None:
        self._has_pack = has_pack
        self._evidence_of = evidence_of
        self._allowed = allowed
        self._guesser = Guesser()

    def preload(self) -> None:
        self._guesser.preload()

    def identify(self, text: str, expected: str | None = None) -> str | None:
        """None if unsure. `expected` is the language that the caller would then assume."""
        text = readable(text)
        words = telling_words(text)
        lang = self._likeliest(words)
        if expected is not None and (lang == expected or self._has_script(words, expected)):
            if lang is not None and lang != expected and not self._overrules(text, lang, expected):
                lang = None
        elif lang is None or not has_letters(words, _FEW_WORDS + 1):
            lang = self._winner(Contest(text, self._guesser))
        return self._named(lang)

    def identify_by_letters(self, text: str) -> str | None:
        """Loads no pack, and is unsure of most short posts."""
        words = telling_words(readable(text))
        return self._named(self._likeliest(words)) if has_letters(words, _FEW_WORDS + 1) else None

    def _likeliest(self, words: list[str]) -> str | None:
        return next(iter(self._guesser.guess(" ".join(words), _SURE)), None) if words else None

    def _named(self, lang: str | None) -> str | None:
        return UNDETERMINED if lang and self._allowed and lang not in self._allowed else lang

    def _has_script(self, words: list[str], lang: str) -> bool:
        text = "".join(words)
        evidence = None if text.isascii() else self._evidence_of(lang)
        return evidence is None or evidence.has_script(text)

    def _overrules(self, text: str, rival: str, expected: str) -> bool:
        contest = Contest(text, self._guesser)
        fit = contest.by_pack(self._evidence_of(expected))
        lead = contest.by_letters(rival) - contest.by_letters(expected) - fit
        if not self._has_pack(rival):
            # Gibberish counts against a pack, but not against a language that has none.
            least = _SURE if len(contest.words) > _FEW_WORDS else _SURE_OF_FEW_WORDS
            return lead >= _LEAD_WITHOUT_PACK and contest.chances.get(rival, 0.0) >= least
        return (
            fit < _CLEAR_LEAD
            and lead + contest.by_pack(self._evidence_of(rival)) >= _LEAD_WITH_PACK
        )

    def _winner(self, contest: Contest) -> str | None:
        if not contest.words:
            return None
        languages = contest.languages()
        # One language with no pack stands for all of them.
        other = next((lang for lang in languages if not self._has_pack(lang)), UNDETERMINED)
        best, top = other, contest.by_letters(other)
        scores = [top]
        for lang in filter(self._has_pack, chain(languages, contest.outsiders(languages))):
            score = contest.by_letters(lang)
            if score < top - _FARTHEST_BEHIND:
                break
            fit = contest.by_pack(self._evidence_of(lang))
            if fit > 0 and score + fit >= top + _CLEAR_LEAD:
                return lang
            scores.append(score + fit)
            if score + fit > top:
                best, top = lang, score + fit
        if best == other:
            return other if contest.chances.get(other, 0.0) >= _SURE_OF_FEW_WORDS else None
        return best if sum([exp(score - top) for score in scores], 0.0) <= 1 / _SURE else None


def readable(text: str) -> str:
    """The start of a post without its markup."""
    text = text[:_ENOUGH_WITH_MARKUP]
    return text if is_plain(text) else PlainPost(text, (), False).text
