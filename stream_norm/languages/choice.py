"""Decides the language of a post: by its tag, else by identification, else by default."""

from stream_norm.languages.identifier import Identifier
from stream_norm.languages.tags import UNDETERMINED, language_code

# A tag is cached, so its length is bounded. RFC 5646 asks for room for 35 characters.
_LONGEST_TAG = 35


def decide_language(text: str, tags: object, identifier: Identifier, default: str | None) -> str:
    """`tags` is a feed's language field: one tag, a list of tags, or anything else for none."""
    if isinstance(tags, str):
        if code := language_code(tags[:_LONGEST_TAG]):
            return code
    elif isinstance(tags, list):
        found = (language_code(tag[:_LONGEST_TAG]) for tag in tags if isinstance(tag, str))
        codes = [code for code in found if code]
        if len(set(codes)) > 1 and (identified := identifier.identify(text)) in codes:
            return identified
        if codes:
            return codes[0]
    expected = None if default == UNDETERMINED else default
    return identifier.identify(text, expected) or default or UNDETERMINED
