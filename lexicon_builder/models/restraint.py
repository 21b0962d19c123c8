"""How readily a correct word is changed in a post that looks edited.

Labelled posts are mostly careless ones, and so say little about that. Edited text shows the harm.
"""

from dataclasses import replace

from stream_norm.normalizer import Normalizer
from stream_norm.pack.pack import Pack
from stream_norm.words.readings import CONFUSED

_FACT = "looks edited"
# The share of the words of edited text that confusions may change.
_MOST_HARM = 0.0004
# The log odds that are tried, in turn. Looking edited never makes an error likelier.
_WEIGHTS = (0.0, -0.4, -0.8, -1.2, -1.6, -2.0, -2.5, -3.0)


def restrained(pack: Pack, sentences: list[str]) -> Pack:
    """The pack with the highest such weight that keeps the harm to `sentences` within bounds."""
    allowed = _MOST_HARM * sum(len(line.split()) for line in sentences)
    for_noisy = pack.context.facts.get(_FACT, [0.0])[0]
    for weight in _WEIGHTS:
        facts = pack.context.facts | {_FACT: [for_noisy, weight]}
        pack = replace(pack, context=replace(pack.context, facts=facts))
        results = Normalizer(pack).normalize_batch(sentences)
        if sum(edit.method == CONFUSED for one in results for edit in one.edits) <= allowed:
            break
    return pack
