"""The neighbours beside which a listed word is part of a name.

Writers who use capitals show them: `Lil Wayne`. The cues then serve those who use none.
"""

from collections import Counter
from math import log

from lexicon_builder.sources.census import LEAST_POSTS, has_telling_case
from lexicon_builder.sources.texts import is_word
from lexicon_builder.study import Study
from stream_norm.decoding.context import BEFORE_NAME
from stream_norm.pack.parameters import ContextWeights
from stream_norm.pack.spelling import word_key
from stream_norm.pack.vocabulary import NAME, has_origin
from stream_norm.text.shapes import TITLE, shape_of

_LEAST_CAPITAL_SHARE = 0.4
# Some who write the neighbour's capital leave out the word's.
_UNMARKED_ODDS = 2.0
_LEAST_KEEP = 0.02


def name_cues(study: Study, weights: ContextWeights) -> dict[str, dict[str, float]]:
    """In the form of `ContextWeights.cues`, for the reading that leaves the word as it is."""
    keeps = {key: shares[key] for key, shares in study.written.items() if key in shares}
    keeps = {key: keep for key, keep in keeps.items() if _LEAST_KEEP <= keep < 0.5 and len(key) > 1}
    uses: Counter[tuple[str, str]] = Counter()
    capitals: Counter[tuple[str, str]] = Counter()
    for line in study.texts.lines("raw"):
        keys, symbols = word_key(line).split(), line.split()
        if keeps.keys().isdisjoint(keys) or not has_telling_case(symbols):
            continue
        for at in range(1, len(keys) - 1):
            if keys[at] in keeps and is_word(keys[at - 1]):
                cues = {f"<{keys[at - 1]}": at - 1, f">{keys[at + 1]}": at + 1}
                is_capitalised = symbols[at + 1][0].isupper()
                if is_capitalised and has_origin(study.vocabulary.traits(keys[at + 1]), NAME):
                    cues[BEFORE_NAME] = at + 1
                for cue, near in cues.items():
                    is_name = shape_of(symbols[at]) == TITLE and symbols[near][0].isupper()
                    uses[keys[at], cue] += 1
                    capitals[keys[at], cue] += is_name
    found: dict[str, dict[str, float]] = {}
    for (key, cue), count in sorted(capitals.items()):
        share = count / (uses[key, cue] + 1)
        if count >= LEAST_POSTS and share >= _LEAST_CAPITAL_SHARE:
            usual = weights.prior * log(keeps[key] / (1 - keeps[key])) - weights.facts["always"][0]
            weight = log(_UNMARKED_ODDS * share / (1 - share)) - usual
            found.setdefault(f"{key}\t{key}", {})[cue] = round(weight, 2)
    return found
