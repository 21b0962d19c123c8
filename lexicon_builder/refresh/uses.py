"""Who uses a word, and between which neighbours."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from lexicon_builder.refresh.window import RecentPost
from stream_norm.decoding.viterbi import REACH
from stream_norm.pack.language_model import END, START
from stream_norm.pack.spelling import word_key
from stream_norm.words.word_types import WordTypes

# These bound the work for a word. More contexts no longer move their mean.
_MOST_AUTHORS, _CONTEXTS_PER_AUTHOR = 60, 4
_EXAMPLES = 3


class Context(NamedTuple):
    before: str
    after: str


@dataclass
class Uses:
    posts: int = 0
    authors: set[str] = field(default_factory=set)
    # By author. A context that several authors share, as in a template, is only the first one's.
    contexts: dict[str, list[Context]] = field(default_factory=dict)
    examples: list[str] = field(default_factory=list)

    def add(self, post: RecentPost, context: Context) -> None:
        self.posts += 1
        if post.author not in self.authors and len(self.examples) < _EXAMPLES:
            self.examples.append(post.text)
        self.authors.add(post.author)
        own = self.contexts.get(post.author, [])
        has_room = len(own) < _CONTEXTS_PER_AUTHOR if own else len(self.contexts) < _MOST_AUTHORS
        if has_room and not any(context in found for found in self.contexts.values()):
            self.contexts[post.author] = [*own, context]


def find_uses(
    keys: set[str], posts: Iterable[tuple[RecentPost, str]], types: WordTypes
) -> dict[str, Uses]:
    """`posts` come with their symbols. Neighbours are given in their likeliest reading."""
    uses: dict[str, Uses] = defaultdict(Uses)

    def read(symbols: list[str]) -> str:
        return " ".join([one if one[0] == "<" else types.get(one).symbols for one in symbols])

    for post, line in posts:
        symbols = [START, *word_key(line).split(), END]
        for key in keys.intersection(symbols):
            at = symbols.index(key)
            before, after = symbols[max(at - REACH, 0) : at], symbols[at + 1 : at + 1 + REACH]
            uses[key].add(post, Context(read(before), read(after)))
    return dict(uses)
