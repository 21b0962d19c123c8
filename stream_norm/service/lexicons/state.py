"""What the lexicon topic says: the last readable value of each key, in the order written."""

from typing import TypeVar

import orjson
from pydantic import ValidationError

from stream_norm.service.lexicons.messages import FORMAT, KINDS, Entry, Name, Override, Release

_Kind = TypeVar("_Kind", bound=Entry)


class FleetState:
    def __init__(self) -> None:
        self.entries: dict[str, Entry] = {}
        # Why the latest value of a key was passed over.
        self.unreadable: dict[str, str] = {}

    def apply(self, raw_key: bytes | None, value: bytes | None) -> bool:
        """Take in one message, and say whether it may change what workers serve."""
        key = (raw_key or b"").decode(errors="replace")
        kind = KINDS.get(key.partition("/")[0])
        if kind is None:
            return False
        self.unreadable.pop(key, None)
        try:
            entry = None if value is None else _parse(kind, key, value)
        except ValueError as error:
            self.unreadable[key] = str(error)
        else:
            self.entries.pop(key, None)
            if entry is not None:
                self.entries[key] = entry
        return kind in (Name, Override, Release)

    def all(self, kind: type[_Kind]) -> list[_Kind]:
        return [entry for entry in self.entries.values() if isinstance(entry, kind)]

    def releases(self) -> dict[str, list[Release]]:
        """Each language's releases, the newest first."""
        found: dict[str, list[Release]] = {}
        for release in reversed(self.all(Release)):
            found.setdefault(release.lang, []).append(release)
        return found

    def names(self) -> frozenset[str]:
        return frozenset(entry.name for entry in self.all(Name))

    def overrides(self) -> dict[str, dict[str, str]]:
        found: dict[str, dict[str, str]] = {}
        for override in self.all(Override):
            found.setdefault(override.lang, {})[override.noisy] = override.standard
        return found


def _parse(kind: type[Entry], key: str, value: bytes) -> Entry:
    fields = orjson.loads(value)
    if not isinstance(fields, dict) or "format" not in fields:
        raise ValueError("it has no format number")
    if fields["format"] != FORMAT:
        raise ValueError(
            f"it has format {fields['format']!r}, and this release reads format {FORMAT}: "
            "upgrade stream-norm"
        )
    try:
        entry = kind.model_validate(fields)
    except ValidationError as error:
        problem = error.errors()[0]
        raise ValueError(f"{problem['loc'][0]}: {problem['msg']}") from error
    if entry.key != key:
        raise ValueError(f"its value belongs under the key {entry.key!r}")
    return entry
