"""The categories of word edits. docs/standard.md defines them."""

from collections.abc import Iterable
from typing import Final

from stream_norm.errors import SettingsError

SPELLING: Final = "spelling"
CONFUSION: Final = "confusion"
SHORTENING: Final = "shortening"
ACRONYM: Final = "acronym"
CONTRACTION: Final = "contraction"
CASE: Final = "case"
CATEGORIES: Final = (SPELLING, CONFUSION, SHORTENING, ACRONYM, CONTRACTION, CASE)


def read_categories(names: Iterable[str]) -> tuple[str, ...]:
    """`names` may also be one string, with commas between them."""
    listed = names.split(",") if isinstance(names, str) else names
    chosen = tuple([name for one in listed if (name := str(one).strip(' "[]').lower())])
    for name in chosen:
        if name not in CATEGORIES:
            raise SettingsError(f"{name!r} is no category: choose from {', '.join(CATEGORIES)}")
    return chosen
