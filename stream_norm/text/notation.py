"""What a language glues to its numbers and words, which the tokenizer must know."""

import re
import tomllib
from importlib.resources import files
from typing import Final, NamedTuple


class Notation(NamedTuple):
    """docs/packs.md describes each field."""

    ordinals: list[str]
    units: list[str]
    inclusive_endings: list[str]


def one_of(texts: list[str]) -> str:
    """A pattern for any of the texts, in which `#` stands for a digit."""
    return "|".join([re.escape(text).replace(r"\#", r"\d") for text in texts]) or "(?!)"


# For a post whose language has no pack.
_ANY_LANGUAGE: Final = files("stream_norm.text").joinpath("any_language.toml").read_text("utf-8")
ANY_LANGUAGE: Final = Notation(**tomllib.loads(_ANY_LANGUAGE))
