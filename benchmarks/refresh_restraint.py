"""How often does a refresh take a real word for a misspelling of another?

Truly new words are scarce in the held-out posts. So a third of their standard words (names,
inflections and synonyms among them) are hidden from the pack, and then look new. Every entry
that is learned for one is wrong, unless it is another spelling of the same word. The list of
foreign words is left out, because it has many English words and would flatter the result.
"""

import argparse
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path
from unittest import mock

from refresh import held_out_posts

from lexicon_builder.refresh.learning import learn
from lexicon_builder.refresh.options import Options
from lexicon_builder.refresh.service import Lists
from lexicon_builder.refresh.state import State
from lexicon_builder.refresh.window import RecentPost, Window
from stream_norm import Normalizer
from stream_norm.pack.pack import Pack
from stream_norm.pack.vocabulary import Vocabulary

LEAST_POSTS = 10
# No new word becomes as common as these.
FUNCTION_WORDS = 200


def without(pack: Pack, hidden: set[str]) -> Pack:
    table = pack.vocabulary.table.copy()
    table[[pack.vocabulary.words[word] for word in hidden]] = 0
    targets = {word: zipf for word, zipf in pack.targets.items() if word not in hidden}
    return replace(pack, vocabulary=Vocabulary(pack.vocabulary.words, table), targets=targets)


def measure(posts: list[str], third: int, scratch: Path) -> None:
    pack = Normalizer.load("en").pack
    counts = Counter(word for post in posts for word in set(post.lower().split()))
    common = [word for word, count in counts.most_common()[FUNCTION_WORDS:] if count >= LEAST_POSTS]
    hidden = set(sorted(filter(pack.vocabulary.is_standard, common))[third::3])
    window = Window(b"", len(posts))
    for number, post in enumerate(posts):
        window.add(RecentPost(post, str(number)))
    with mock.patch("lexicon_builder.refresh.judge.foreign_words", return_value=frozenset()):
        found = learn(without(pack, hidden), Lists(), State(window), Options.least_authors, scratch)
    changes = [change for change in found.changes if change.kind != "left"]
    for change in changes:
        origin = "hidden" if change.noisy in hidden else "new"
        print(f"{origin}: {change.noisy} -> {change.after} ({change.evidence})")
    changed = sum(change.noisy in hidden for change in changes)
    print(f"{changed} of {len(hidden):,} hidden words would be changed")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds raw/en")
    parser.add_argument("--third", type=int, choices=range(3), default=2, help="0 and 1 tuned")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        measure(held_out_posts(options.data), options.third, Path(scratch))


if __name__ == "__main__":
    main()
