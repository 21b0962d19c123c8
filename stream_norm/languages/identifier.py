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

LETTER_FACTS: Final = ("post_chance", "word_log_chance")
_POST_WEIGHT: Final = WEIGHTS[LETTER_FACTS[0]]
_WORD_WEIGHT: Final = WEIGHTS[LETTER_FACTS[1]]

_SURE: Final = 0.5
# The model is overconfident on a few words: "im trollin u lmao" is German at 1.0.
_FEW_WORDS: Final = 5
_SURE_OF_FEW_WORDS: Final = 0.8
_FAINTEST_CHANCE: Final = 0.0005
# Markup takes several times the room of the text that it holds.
_ENOUGH_WITH_MARKUP: Final = 10 * ENOUGH_CHARACTERS
# The rest are log odds. A pack that knows the words this well needs no rival to be asked.
_GOOD_FIT: Final = 2.0
# The lead that ends the search for a better pack.
_CLEAR_LEAD: Final = 2.0
# How far behind by its letters a language may be, and still have its pack asked.
_FARTHEST_BEHIND: Final = 4.0
# The lead that overrules an expected language. Only a language with a pack can edit wrongly.
_LEAD_WITH_PACK: Final = 5.0
_LEAD_WITHOUT_PACK: Final = 1.0


@final
class Contest:
    """The log odds of languages for one post, by its letters. `words` are its bare words."""

    def __init__(self, words: list[str], telling: list[str], guesser: Guesser) -> None:
        self._guesser = guesser
        self._telling = " ".join(telling)
        self._scale = scale_of(words)
        self.chances = guesser.guess(self._telling)
        self._word_logs = dict.fromkeys(self.chances, 0.0)
        for word in words:
            for lang, chance in guesser.guess_word(word).items():
                self._word_logs[lang] = self._word_logs.get(lang, 0.0) + log(
                    1 + chance / LEAST_CHANCE
                )

    def languages(self) -> list[str]:
        """Those that the letters suggest, the likeliest first."""
        return sorted(self._word_logs, key=self.score, reverse=True)

    def outsiders(self) -> Iterator[str]:
        """Those that the letters only allow. The model has seen little of any language's slang."""
        for lang in self._guesser.guess(self._telling, _FAINTEST_CHANCE):
            if lang not in self._word_logs:
                yield lang

    def facts(self, lang: str) -> tuple[float, float]:
        """The values of LETTER_FACTS."""
        scale = self._scale
        return self.chances.get(lang, 0.0) / scale, self._word_logs.get(lang, 0.0) * scale

    def score(self, lang: str) -> float:
        of_post, of_words = self.facts(lang)
        return _POST_WEIGHT * of_post + _WORD_WEIGHT * of_words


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
        telling = telling_words(text)
        lang = self._likeliest(telling)
        if expected is not None and (lang == expected or self._has_script(telling, expected)):
            if lang and lang != expected and not self._overrules(text, telling, lang, expected):
                lang = None
        elif lang is None or not has_letters(telling, _FEW_WORDS + 1):
            words = bare_words(text)
            if lang is None or self._fit(words, lang) < _GOOD_FIT:
                lang = self._winner(words, telling) if words else None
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

    def _fit(self, words: list[str], lang: str) -> float:
        """The log odds that a language's pack adds; none if it has no pack."""
        evidence = self._evidence_of(lang)
        if evidence is None:
            return 0.0
        return sum([evidence.score(word) for word in words], 0.0) * scale_of(words)

    def _overrules(self, text: str, telling: list[str], rival: str, expected: str) -> bool:
        words = bare_words(text)
        fit = self._fit(words, expected)
        if fit >= _GOOD_FIT:
            return False
        contest = Contest(words, telling, self._guesser)
        lead = contest.score(rival) - contest.score(expected) - fit
        if self._has_pack(rival):
            return lead + self._fit(words, rival) >= _LEAD_WITH_PACK
        # Gibberish counts against a pack, but not against a language that has none.
        least = _SURE if len(words) > _FEW_WORDS else _SURE_OF_FEW_WORDS
        return lead >= _LEAD_WITHOUT_PACK and contest.chances.get(rival, 0.0) >= least

    def _winner(self, words: list[str], telling: list[str]) -> str | None:
        contest = Contest(words, telling, self._guesser)
        languages = contest.languages()
        # One language with no pack stands for all of them.
        other = next((lang for lang in languages if not self._has_pack(lang)), UNDETERMINED)
        best, top = other, contest.score(other)
        scores = [top]
        for lang in filter(self._has_pack, chain(languages, contest.outsiders())):
            score = contest.score(lang)
            if score < top - _FARTHEST_BEHIND:
                break
            fit = self._fit(words, lang)
            if fit > 0 and score + fit >= top + _CLEAR_LEAD:
                return lang
            scores.append(score + fit)
            if score + fit > top:
                best, top = lang, score + fit
        if best == other:
            return other if contest.chances.get(other, 0.0) >= _SURE_OF_FEW_WORDS else None
        return best if sum([exp(score - top) for score in scores], 0.0) <= 1 / _SURE else None


def scale_of(words: list[str]) -> float:
    """Words count less the more of them there are, because they are not independent."""
    return 1 / sqrt(max(len(words), 1))


def readable(text: str) -> str:
    """The start of a post without its markup."""
    text = text[:_ENOUGH_WITH_MARKUP]
    return text if is_plain(text) else PlainPost(text, (), False).text
