"""The trigram model, and the symbols that it knows tokens by. Only this module knows KenLM."""

from collections.abc import Callable
from math import log10, pow
from pathlib import Path
from typing import Final

import kenlm

from stream_norm.text.tokens import ENTITY, NUMBER, PUNCTUATION

START: Final = "<s>"
END: Final = "</s>"
UNKNOWN: Final = "<unk>"
_MARKS: Final = {
    **{mark: mark for mark in '.,!?:;()"-&/'},
    **dict.fromkeys("“”„«»'‘’", '"'),
    **{"…": "…", "–": "-", "—": "-", "،": ",", "؟": "?", "؛": ";"},
}
# However odd the recent posts are, no text loses more than a tenth of its probability.
_RECENT_SHARE: Final = 0.1

_Scorer = Callable[[str, bool, bool], float]


def symbol_of(kind: str, text: str) -> str:
    """The symbol of a token that is not a word: `2`, `<number>`, `!`, `<user>`."""
    if kind == PUNCTUATION:
        return "…" if text.startswith("..") else _MARKS.get(text[0], "<punctuation>")
    if kind == NUMBER and len(text) == 1:
        return text
    if kind == ENTITY:
        return "&" if text.startswith("&amp") else "<punctuation>"
    return f"<{kind}>"


def _load(path: Path) -> _Scorer:
    config = kenlm.Config()
    config.show_progress = False
    config.arpa_complain = kenlm.ARPALoadComplain.NONE
    # Read, not mapped: a pack's files may be replaced while it serves.
    config.load_method = kenlm.LoadMethod.READ
    scorer: _Scorer = kenlm.Model(str(path), config).score
    return scorer


class _Mixture:
    """The weighted mean of two models' probabilities. Both must know the same words."""

    def __init__(self, main: _Scorer, recent: _Scorer) -> None:
        self._main = main
        self._recent = recent

    def score(self, symbols: str, starts: bool, ends: bool) -> float:
        main = self._main(symbols, starts, ends)
        recent = self._recent(symbols, starts, ends)
        top = max(main, recent)
        mean = (1 - _RECENT_SHARE) * pow(10.0, main - top) + _RECENT_SHARE * pow(10.0, recent - top)
        return top + log10(mean)


class LanguageModel:
    """`recent` is a small model of recent posts, which a refresh adds. With no `path`, all
    texts are alike.
    """

    def __init__(self, path: Path | None, recent: Path | None = None) -> None:
        main: _Scorer = _load(path) if path else lambda _symbols, _starts, _ends: 0.0
        self._score: _Scorer = main if recent is None else _Mixture(main, _load(recent)).score

    def score(self, symbols: str) -> float:
        """The log10 probability of blank-separated symbols, the first taken out of context."""
        score: float = self._score(symbols, False, False)
        return score

    def continuation(self, start: str, symbols: str) -> float:
        """The log10 probability that `start` goes on to be `symbols`."""
        return self.score(symbols) - self.score(start)
