"""The words of the recent posts, with their counts and what the pack knows of them."""

from functools import cache
from itertools import islice
from math import log10

import wordfreq

from lexicon_builder.sources.census import LEAST_POSTS, UNUSED, Usage
from lexicon_builder.sources.dictionaries import ACCEPTED, REJECTED
from lexicon_builder.sources.texts import is_word
from lexicon_builder.sources.words import FOREIGN_WORDS
from stream_norm.pack.pack import Pack
from stream_norm.pack.vocabulary import RARITY, trait

# The build judged each word of its corpus on more evidence than a refresh has. Only a rise of
# this factor says that the word is now used in another way.
_SURGE = 20


class RecentWords:
    """Stands in for the builder's `Words`, with the pack in the place of the dictionaries."""

    def __init__(self, pack: Pack, usage: dict[str, Usage]) -> None:
        self.spelling = pack.spelling
        self.targets = pack.targets
        self.affixes = pack.affixes
        self.usage = usage
        self._vocabulary = pack.vocabulary
        self._total = sum(one.uses for one in usage.values())
        seen = [key for key, one in usage.items() if one.posts >= LEAST_POSTS and is_word(key)]
        self.standard = set(filter(pack.vocabulary.is_standard, [*pack.targets, *seen]))
        self.status = {key: ACCEPTED if key in self.standard else REJECTED for key in seen}

    def is_new(self, key: str) -> bool:
        """Whether it is non-standard, and was unknown or much rarer when the pack was built."""
        if key in self.standard or key in self.targets or not self.spelling.may_change(key):
            return False
        if not trait(self._vocabulary.traits(key), RARITY):
            return True
        share = self.usage[key].uses / self._total
        return log10(share / _SURGE) >= self._vocabulary.log_share(key)

    def capital_share(self, key: str) -> float | None:
        """How often it has a capital inside a sentence; None if too few uses tell."""
        usage = self.usage.get(key, UNUSED)
        return usage.capitalised / usage.inside if usage.inside >= LEAST_POSTS else None


@cache
def foreign_words(lang: str) -> frozenset[str]:
    """The commonest words of every other language that wordfreq has."""
    others = [other for other in wordfreq.available_languages("small") if other != lang]
    lists = (islice(wordfreq.iter_wordlist(other, "small"), FOREIGN_WORDS) for other in others)
    return frozenset(word for words in lists for word in words)
