"""The trigram model, and the symbols that it knows tokens by. Only this module knows KenLM."""

from pathlib import Path
from typing import Final

import kenlm

from stream_norm.text.tokens import ENTITY, NUMBER, PUNCTUATION, Token

START: Final = "<s>"
END: Final = "</s>"
UNKNOWN: Final = "<unk>"
_MARKS: Final = {
    **{mark: mark for mark in '.,!?:;()"-&/'},
    **dict.fromkeys("“”„«»'‘’", '"'),
    **{"…": "…", "–": "-", "—": "-", "،": ",", "؟": "?", "؛": ";"},
}


def symbol_of(token: Token) -> str:
    """The symbol of a token that is not a word: `2`, `<number>`, `!`, `<user>`."""
    if token.kind == PUNCTUATION:
        return "…" if token.text.startswith("..") else _MARKS.get(token.text[0], "<punctuation>")
    if token.kind == NUMBER and len(token.text) == 1:
        return token.text
    if token.kind == ENTITY:
        return "&" if token.text.startswith("&amp") else "<punctuation>"
    return f"<{token.kind}>"


class LanguageModel:
    def __init__(self, path: Path) -> None:
        config = kenlm.Config()
        config.show_progress = False
        config.arpa_complain = kenlm.ARPALoadComplain.NONE
        # Read, not mapped: a pack's files may be replaced while it serves.
        config.load_method = kenlm.LoadMethod.READ
        self._score = kenlm.Model(str(path), config).score

    def score(self, symbols: str) -> float:
        """The log10 probability of blank-separated symbols, the first taken out of context."""
        score: float = self._score(symbols, False, False)
        return score
