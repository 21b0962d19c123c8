"""How well a standard word would fill the places where a new word is used."""

import numpy as np
from numpy.typing import NDArray

from lexicon_builder.refresh.uses import Uses
from stream_norm.pack.language_model import UNKNOWN
from stream_norm.pack.pack import Pack
from stream_norm.pack.vocabulary import RARITY, Vocabulary, trait


def fits(word: str, uses: Uses, pack: Pack) -> NDArray[np.float64]:
    """For each author, log10 of how much likelier their contexts are around `word` than around
    an unknown word. So each author has one voice, however much they post."""
    return _association(pack.spelling.symbols(word), uses, pack) - _association(UNKNOWN, uses, pack)


def mean_association(word: str, uses: Uses, pack: Pack) -> float:
    """Ranks words as the mean of `fits` does, at half the cost."""
    return float(_association(pack.spelling.symbols(word), uses, pack).mean())


def is_as_common_as(word: str, log_share: float, vocabulary: Vocabulary) -> bool:
    """A word that the language model lacks is rare, though it has the share of all unknown ones."""
    return bool(trait(vocabulary.traits(word), RARITY)) and vocabulary.log_share(word) >= log_share


def _association(symbols: str, uses: Uses, pack: Pack) -> NDArray[np.float64]:
    score = pack.language_model.score
    means = [
        sum([score(f"{before} {symbols} {after}") for before, after in contexts]) / len(contexts)
        for contexts in uses.contexts.values()
    ]
    first = symbols.partition(" ")[0]
    baseline = pack.vocabulary.log_share(first) + score(symbols) - score(first)
    return np.array([mean - baseline for mean in means])
