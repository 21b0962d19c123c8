"""Merges that restore a hyphen: `peut être` is nearly always `peut-être` in edited text."""

from collections import Counter
from itertools import pairwise

from lexicon_builder.study import Study
from stream_norm.pack.lexicon import Candidate
from stream_norm.pack.spelling import word_key

# Assumed: how often a writer leaves the hyphen out, and how often an unseen pair is still right.
_DROP_RATE, _UNSEEN_USES = 0.2, 0.3
_LEAST_PROBABILITY = 0.3
# A part that joins more words than this is grammar, not spelling: `dis-moi`, `fazê-lo`.
_MOST_HEADS = 20


def hyphenated_phrases(study: Study) -> dict[str, list[Candidate]]:
    words = study.words
    found = [key for key in words.clean if key.count("-") == 1 and key in words.standard]
    tails = Counter(key.partition("-")[2] for key in found)
    hyphenated = {
        key.replace("-", " "): key for key in found if tails[key.partition("-")[2]] <= _MOST_HEADS
    }
    spaced = Counter(
        phrase
        for line in study.texts.lines("clean")
        for phrase in map(" ".join, pairwise(word_key(line).split()))
        if phrase in hyphenated
    )
    table: dict[str, list[Candidate]] = {}
    for phrase, key in hyphenated.items():
        dropped = _DROP_RATE * words.clean[key].uses
        probability = min(dropped / (dropped + spaced[phrase] + _UNSEEN_USES), 0.97)
        if probability >= _LEAST_PROBABILITY:
            table[phrase] = [Candidate(key, probability, "merge")]
    return table
