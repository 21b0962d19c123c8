"""The posts in DATA/raw/en."""

import gzip
import random
import sys
from collections.abc import Iterator
from pathlib import Path

# Text messages and Reddit comments.
NOT_TWEETS = frozenset({"nus-sms.txt.gz", "goemotions.txt.gz"})


def read_posts(data: Path, without: frozenset[str] = frozenset()) -> Iterator[str]:
    for path in sorted((data / "raw" / "en").glob("*.txt.gz")):
        if path.name not in without:
            with gzip.open(path, "rt", encoding="utf-8") as lines:
                yield from filter(None, map(str.strip, lines))


def read_tweets(data: Path, count: int) -> list[str]:
    """Distinct tweets, shuffled in the same way each time."""
    tweets = set(read_posts(data, NOT_TWEETS))
    if len(tweets) < count:
        sys.exit(f"{data}/raw/en has {len(tweets):,} distinct tweets, and {count:,} are needed")
    return random.Random(0).sample(sorted(tweets), count)
