"""Word classes: words that keep the same company, which are much like parts of speech."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from lexicon_builder.language.stream import Stream

_CLASSES = 120
_ROUNDS = 25
# A word that fewer posts have is in no pack, and has too few neighbours to go by.
_LEAST_USES = 3
# The ending counts as this many neighbours, and so decides for a rare word.
_ENDING_WEIGHT = 3.0
_SMOOTHING = 0.05


def word_classes(stream: Stream) -> NDArray[np.int64]:
    """A class from 1 for each word of the stream, or 0.

    Each round moves half of the words to the class whose neighbours are most like their own.
    """
    size = len(stream.words)
    pairs = csr_array(
        (np.ones(len(stream.ids) - 1), (stream.ids[:-1], stream.ids[1:])), (size, size)
    )
    # Or the commonest pairs would decide alone.
    pairs.data **= 0.75
    _, ending = np.unique([word[-2:] for word in stream.words], return_inverse=True)
    endings = csr_array((np.full(size, _ENDING_WEIGHT), (np.arange(size), ending)))
    ranked = np.argsort(-stream.counts, kind="stable")
    known = ranked[stream.counts[ranked] >= _LEAST_USES]
    classes = np.zeros(size, np.int64)
    classes[known[:_CLASSES]] = np.arange(len(known[:_CLASSES])) + 1
    random = np.random.default_rng(0)
    for number in range(_ROUNDS):
        members = csr_array((np.ones(size), (np.arange(size), classes)), (size, _CLASSES + 1))
        seen = hstack([pairs @ members, pairs.T @ members, endings], format="csr")
        profiles = (members.T @ seen).toarray()[1:] + _SMOOTHING
        # Frequent words find their places first.
        moving = known[: 1_000 << number]
        if number < _ROUNDS - 1:
            moving = moving[random.random(len(moving)) < 0.5]
        fits = seen[moving] @ np.log(profiles / profiles.sum(axis=1, keepdims=True)).T
        classes[moving] = fits.argmax(axis=1) + 1
    return classes
