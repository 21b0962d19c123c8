"""A text's explanation with the language that was used, for the page and the command alike."""

from typing import Any

from stream_norm.languages.choice import decide_language
from stream_norm.languages.direction import text_direction
from stream_norm.languages.tags import UNDETERMINED, language_code
from stream_norm.pipeline.normalizers import Normalizers


def answer(
    text: str, tag: str | None, normalizers: Normalizers, default: str | None
) -> dict[str, Any]:
    lang, why = _language(text, tag, normalizers, default)
    normalizer = normalizers.for_language(lang)
    return {
        "lang": lang,
        "lang_reason": why,
        "direction": text_direction(lang),
        "lexicon": normalizer.version,
        "has_pack": normalizer.pack is not None,
        **normalizer.explain(text).to_record(),
    }


def _language(
    text: str, tag: str | None, normalizers: Normalizers, default: str | None
) -> tuple[str, str]:
    """That which a worker would choose, unless it would choose none."""
    if code := tag and (tag if tag in normalizers.languages else language_code(tag)):
        return code, "as given"
    lang = decide_language(text, None, normalizers.identifier, default)
    if lang == UNDETERMINED:
        return "en", "assumed: the text does not show it, and a worker would use no pack"
    if decide_language(text, None, normalizers.identifier, None) == lang:
        return lang, "identified from the text"
    return lang, "default_lang, since the text does not show another"
