"""The lexicon: what each noisy word that the builder has seen may stand for."""

import gzip
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Final, NamedTuple, final

from stream_norm.tables.hashing import Sieve, hash_of


class Candidate(NamedTuple):
    """A replacement, with its probability out of context. The remainder is that of no change."""

    text: str
    probability: float
    method: str
    # Empty if it is to be judged by the letters.
    category: str = ""


# Faster than Candidate's own constructor, which is written in Python.
new_candidate: Final[Callable[[tuple[str, float, str, str]], Candidate]] = partial(
    tuple.__new__, Candidate
)


@final
class Lexicon:
    """A line is `noisy`, then `standard`, `probability` and `method` for each candidate.

    A method may be followed by a colon and the category."""

    def __init__(self, lines: Iterable[str]) -> None:
        # Most entries are never used, so they are parsed on demand.
        self.entries = {line[: line.index("\t")]: line for line in lines}
        self._sieve = Sieve(self.entries)

    def holds(self, key: str) -> bool:
        return self._sieve.may_hold(hash_of(key, 0, len(key))) and key in self.entries

    def candidates(self, key: str) -> list[Candidate]:
        line = self.entries.get(key)
        if line is None:
            return []
        fields = line.split("\t")
        return [
            new_candidate(
                (fields[first], float(fields[first + 1]), *fields[first + 2].partition(":")[::2])
            )
            for first in range(1, len(fields), 3)
        ]

    def write(self, path: Path) -> None:
        text = "".join([f"{line}\n" for line in sorted(self.entries.values())])
        path.write_bytes(gzip.compress(text.encode(), mtime=0))


def read_lexicon(path: Path) -> Lexicon:
    return Lexicon(gzip.decompress(path.read_bytes()).decode().splitlines())


def make_lexicon(table: Mapping[str, list[Candidate]]) -> Lexicon:
    return Lexicon(
        [
            key
            + "".join(
                [
                    f"\t{c.text}\t{c.probability:.3g}\t{c.method}:{c.category}".rstrip(":")
                    for c in candidates
                ]
            )
            for key, candidates in table.items()
            if candidates
        ]
    )
