"""Matching what a pack names with what the code has."""

from collections.abc import Iterable

from stream_norm.errors import PackError


def check_names(version: str, what: str, named: Iterable[str], known: Iterable[str]) -> None:
    """A pack may lack what the code has, since that then counts for nothing; not the reverse."""
    if unknown := sorted({*named}.difference(known)):
        raise PackError(
            f"the pack {version} needs the {what} {unknown[0]!r}, which this release lacks: "
            "upgrade stream-norm, or build the pack again"
        )
