"""What a list of 10,000 names costs, and what it mends.

The names are the commonest runs of capitalised words inside English posts, so they are met far
more often than a real list's would be. `--show` lists the edits that they add.
"""

import argparse
import random
import re
import tempfile
from collections import Counter
from pathlib import Path

from english_posts import read_tweets
from timing import call_seconds

from stream_norm import Normalizer
from stream_norm.names.file import name_list

NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+(?:(?: |-|\. | & )(?:[A-Z][a-z]+|\d{1,2}\b))*")
SOURCE_POSTS = 200_000


def harvest(posts, count, pack):
    """A word that is also written in lower case, as `Happy` is, is no name by itself."""
    names = Counter(name for post in posts for name in NAME.findall(post))
    lower = Counter(word for post in posts for word in post.split() if word.islower())
    common = (name for name, uses in names.most_common() if lower[name.lower()] < uses)
    return [name for name in common if not pack.lexicon.holds(name.lower())][:count]


def speed(pack, names, posts, rounds):
    """The least time of several rounds, with new caches and then with full ones."""
    seconds = {(kind, listed): [] for kind in ("cold", "warm") for listed in (False, True)}
    for _ in range(rounds):
        for listed in (False, True):
            normalizer = Normalizer(pack, names=names if listed else ())
            for kind in ("cold", "warm"):
                seconds[kind, listed].append(call_seconds(normalizer.normalize_batch, posts))
    for kind in ("cold", "warm"):
        plain, listed = (1e6 * min(seconds[kind, one]) / len(posts) for one in (False, True))
        cost = 100 * (1 - plain / listed)
        print(f"{kind}: {plain:.1f} µs a post, and {listed:.1f} with names: {cost:.1f}% of speed")


def misspelled(name, generator):
    at = generator.randrange(1, len(name) - 2)
    head, letter, tail = name[:at], name[at], name[at + 1 :]
    return generator.choice(
        [head + tail, head + 2 * letter + tail, head + tail[0] + letter + tail[1:]]
    )


def mending(normalizer, posts, show):
    generator = random.Random(0)
    words = [name for name in normalizer.names.names if name.isalpha() and len(name) > 5]
    slips = [(misspelled(name.lower(), generator), name) for name in words]
    slips = [(slip, name) for slip, name in slips if slip != name.lower()]
    mended = sum(normalizer.normalize(f"go {slip}").text == f"go {name}" for slip, name in slips)
    print(f"one slip in a name of six letters or more: {mended:,} of {len(slips):,} mended")
    edits = (edit for result in normalizer.normalize_batch(posts) for edit in result.edits)
    made = Counter(f"{edit.original}>{edit.to}" for edit in edits if edit.method == "name")
    print(f"{made.total():,} edits to names in {len(posts):,} posts", *(made if show else ()))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds raw/en")
    parser.add_argument("--names", type=int, default=10_000)
    parser.add_argument("--posts", type=int, default=50_000)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--pack", type=Path)
    parser.add_argument("--show", action="store_true")
    options = parser.parse_args()
    pack = Normalizer.load("en", pack=options.pack).pack
    tweets = read_tweets(options.data, SOURCE_POSTS + options.posts)
    listed, posts = harvest(tweets[:SOURCE_POSTS], options.names, pack), tweets[SOURCE_POSTS:]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "names.txt")
        path.write_text("\n".join(listed), encoding="utf-8")
        print(f"{len(listed):,} names load in {call_seconds(name_list, path):.2f} s")
        names = name_list(path)
    speed(pack, names, posts, options.rounds)
    mending(Normalizer(pack, names=names), posts, options.show)


if __name__ == "__main__":
    main()
