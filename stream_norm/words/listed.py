"""What the reader must know of the lexicon and the overrides to find their keys in a post."""

from collections.abc import Mapping
from typing import final

from stream_norm.pack.pack import Pack
from stream_norm.pack.spelling import word_key
from stream_norm.text.chunks import without_tail


@final
class Listed:
    def __init__(self, pack: Pack, overrides: Mapping[str, str]) -> None:
        self.overrides = {word_key(key): standard for key, standard in overrides.items()}
        self._lexicon = pack.lexicon
        # The words that may follow each first word of a phrase.
        self.followers: dict[str, set[str]] = {}
        self._phrase_lengths: dict[str, int] = {}
        # Listed words that end in closing marks, without them: `etc` for `etc.`.
        self.stems: set[str] = set()
        # The signs inside or beside listed words, such as the slash of `b/c`.
        self.signs = {"’"}
        for key in [*pack.lexicon.entries, *self.overrides]:
            if not key.isalnum():
                self._add(key)
        # An empty set stands for any word: it may be the host of a clitic or an elision.
        heads = [*pack.spelling.conventions.clitics, *[one[:-1] for one in pack.spelling.elisions]]
        self.followers.update({head: set() for head in heads})

    def _add(self, key: str) -> None:
        head, _, rest = key.partition(" ")
        if rest:
            self.followers.setdefault(head, set()).add(rest.partition(" ")[0])
            self._phrase_lengths[head] = max(self.longest_phrase(head), key.count(" ") + 1)
        elif (stem := without_tail(key)) != key:
            self.stems.add(stem)
        self.signs.update([sign for sign in head if not sign.isalnum()])

    def holds(self, key: str) -> bool:
        return self._lexicon.holds(key) or key in self.overrides

    def longest_phrase(self, head: str) -> int:
        return self._phrase_lengths.get(head, 2)
