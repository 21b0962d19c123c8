"""Streams the distinct lines of a corpus, and holds some out by hash."""

import re
from collections.abc import Iterable, Iterator
from hashlib import blake2b
from pathlib import Path

import numpy as np
from smart_open import open as open_compressed

from stream_norm.errors import BadInputError

# Retweets differ only in handles, links, digits and punctuation: `RT @a: wow!` equals `wow`.
_INCIDENTAL = re.compile(r"(?<!\S)(?:rt\b|\S*[@/]\S*)|[\W\d_]")
_HASH_RANGE = 2**64


def fingerprint(post: str) -> int:
    """A hash that near-duplicates share, so that they count once and are held out together."""
    letters = _INCIDENTAL.sub("", post.lower())
    return int.from_bytes(blake2b(letters.encode(), digest_size=8).digest())


def read_lines(path: Path) -> Iterator[str]:
    """The lines of a UTF-8 file, which may be compressed, without their line ends."""
    try:
        with open_compressed(path, encoding="utf-8-sig") as lines:
            for line in lines:
                yield line.rstrip("\n")
    except (OSError, EOFError, UnicodeDecodeError) as error:
        raise BadInputError(f"cannot read {path} as UTF-8 text: {error}") from error


def distinct_posts(paths: Iterable[Path]) -> Iterator[tuple[Path, int, str]]:
    """Each post with its file and fingerprint, the first time that the fingerprint is seen."""
    seen: set[int] = set()
    for path in paths:
        for post in read_lines(path):
            mark = fingerprint(post)
            if mark not in seen and post.strip():
                seen.add(mark)
                yield path, mark, post


def held_out_limit(paths: Iterable[Path], count: int) -> int:
    """The fingerprint below which lie `count` posts, or a quarter of a small corpus."""
    marks = np.fromiter((mark for _, mark, _ in distinct_posts(paths)), dtype=np.uint64)
    return int(np.sort(marks)[min(count, len(marks) // 4)]) if len(marks) else 0


def position(mark: int) -> float:
    """Where a fingerprint lies between 0 and 1."""
    return mark / _HASH_RANGE
