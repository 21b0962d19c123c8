"""Measures accuracy with no gold, by planting the pack's known errors in real posts.

Where someone wrote `it's`, `its` is put in. The right result is then known: it is what they wrote.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice
from random import Random
from typing import NamedTuple

from lexicon_builder.refresh.changes import METHOD
from lexicon_builder.refresh.fit import is_as_common_as
from stream_norm.normalizer import Normalizer
from stream_norm.pack.pack import Pack
from stream_norm.pack.spelling import word_key

_WORD = re.compile(r"(?<!\S)[^\W\d_]+(?:['’][^\W\d_]+)?(?=[.,!?]*(?:\s|$))")
# Enough to tell a change of a point from chance, since few results differ between two packs.
MOST_PLANTED = 3_000
# Outside these bounds the context has next to no say, and all packs give the same.
_LEAST_PROBABILITY, _MOST_PROBABILITY = 0.005, 0.98
# Writers make errors about as rare as this one, on the log10 scale, too seldom to plant them.
_RAREST = -5.5


class Planted(NamedTuple):
    noisy: str
    # The post up to the word, the word that its writer wrote, and the rest.
    before: str
    word: str
    after: str

    def is_mended_by(self, normalizer: Normalizer) -> bool:
        """A pack that mends the error by also changing the right word gains nothing."""
        return all(self._result(one, normalizer) == self.word for one in (self.noisy, self.word))

    def _result(self, written: str, normalizer: Normalizer) -> str:
        start = len(self.before)
        edits = normalizer.normalize(self.before + written + self.after).edits
        return word_key(next((edit.to for edit in edits if edit.start == start), written))


def plant(pack: Pack, posts: Iterable[str]) -> list[Planted]:
    """One error in each post that can take one. Each is about as frequent as in real posts."""
    errors, random = _errors(pack), Random(0)

    def in_post(post: str) -> Planted | None:
        places, shares = [], []
        for found in _WORD.finditer(post):
            word = word_key(found[0])
            for noisy, share in errors.get(word, []) if found[0] == found[0].lower() else []:
                places.append(Planted(noisy, post[: found.start()], word, post[found.end() :]))
                shares.append(share)
        return random.choices(places, shares)[0] if places else None

    return list(islice(filter(None, map(in_post, posts)), MOST_PLANTED))


def _errors(pack: Pack) -> dict[str, list[tuple[str, float]]]:
    """By standard word, its errors and how many of them there are to each right use."""
    share = pack.vocabulary.log_share
    errors: dict[str, list[tuple[str, float]]] = defaultdict(list)
    for key in pack.lexicon.entries:
        if is_as_common_as(key, _RAREST, pack.vocabulary):
            for text, probability, method, _ in pack.lexicon.candidates(key):
                is_open = _LEAST_PROBABILITY <= probability < _MOST_PROBABILITY
                if is_open and text != key and method != METHOD:
                    rate = min(probability * 10 ** (share(key) - share(text)), 1.0)
                    errors[text].append((key, rate))
    return errors
