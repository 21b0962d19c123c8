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


def _read(name: str) -> dict[str, list[str]]:
    return tomllib.loads(files("stream_norm.text").joinpath(name).read_text("utf-8"))


# For a post whose language has no pack.
ANY_LANGUAGE: Final = Notation(**_read("any_language.toml"))
AFTER_YOU: Final = _read("not_handles.toml")["after_you"]
