"""Language tags in their usual spellings, reduced to the codes that packs are named by."""

import re
from functools import lru_cache
from typing import Final

UNDETERMINED: Final = "und"

# Examples: en, EN, pt-BR, pt_BR.UTF-8, deu
_PRIMARY_SUBTAG: Final = re.compile(r"\s*([A-Za-z]{2,3})(?:[-_.]|\s*$)")
# ISO 639 codes that name no language. X uses the private range: qme is a post of media links.
_NO_LANGUAGE: Final = re.compile(r"und|zxx|mul|mis|q[a-t][a-z]")
# X and CLD2 still use these withdrawn codes.
_WITHDRAWN: Final = {"in": "id", "iw": "he", "ji": "yi", "jw": "jv"}


@lru_cache(maxsize=1024)
def language_code(tag: str) -> str | None:
    """The shortest ISO 639 code of the language that `tag` names, or None if it names none."""
    match = _PRIMARY_SUBTAG.match(tag)
    if match is None:
        return None
    code = match[1].lower()
    if len(code) == 2:
        return _WITHDRAWN.get(code, code)
    if _NO_LANGUAGE.fullmatch(code):
        return None

    from langcodes import Language
    from langcodes.data_dicts import MACROLANGUAGES

    language = Language.get(code)
    if language.language is None or not language.is_valid():
        return None
    # Packs are named by macrolanguage: Egyptian Arabic (arz) goes to ar.
    return MACROLANGUAGES.get(language.language, language.language)
