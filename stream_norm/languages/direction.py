"""Which way a language is written."""

from functools import lru_cache
from typing import Final

from langcodes import Language, tag_is_valid

_RIGHT_TO_LEFT: Final = frozenset(["Adlm", "Arab", "Hebr", "Nkoo", "Rohg", "Syrc", "Thaa"])


@lru_cache(maxsize=256)
def text_direction(lang: str) -> str:
    """As HTML's `dir` takes it. A post's first letter is a bad guide: many start with `RT`."""
    if lang == "und" or not tag_is_valid(lang):
        return "auto"
    return "rtl" if Language.get(lang).maximize().script in _RIGHT_TO_LEFT else "ltr"
