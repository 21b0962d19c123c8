"""Errors planted in edited text that no pack has seen."""

from collections import defaultdict
from pathlib import Path
from random import Random
from typing import NamedTuple

import regex
from baselines import dictionaries_of
from corpora import held_out, recipe_of
from wordfreq import zipf_frequency

from lexicon_builder.confusions.pairs import read_sets
from lexicon_builder.sources.labels import read_norm

# A whole lower-case word, which may have an elision: ami, c'est.
WORD = regex.compile(r"(?<![^\s(])[\p{Ll}\p{Lo}]+(?:'\p{Ll}+)?(?=[.,!?;:)]*(?:\s|$))")
COMMON, SHORTEST = 4.0, 5
USES_PER_WORD, LEAST_USES = 60, 10


class Planted(NamedTuple):
    text: str
    start: int
    written: str
    meant: str

    def is_mended_by(self, edits):
        end = self.start + len(self.written)
        return any(e[:2] == (self.start, end) and e.to.lower() == self.meant for e in edits)


def prose(data, lang):
    """Name-rich text: news and wikis, or for English the web text of EWT dev, corrected."""
    if lang != "en":
        return held_out(data, lang, "prose")
    posts = read_norm(Path(data, "gold/en/ewt.dev.norm"))
    lines = [" ".join(gold for _, gold in post if gold) for post in posts]
    return [regex.sub(r" (?=[.,!?;:)%])|(?<=[($]) | (?=- )|(?<= -) ", "", one) for one in lines]


def _planted(text, match, written):
    return Planted(
        text[: match.start()] + written + text[match.end() :], match.start(), written, match[0]
    )


def typos(data, lang, lines, seed=0):
    """In each line, one letter of a common word is dropped, doubled or swapped into a non-word."""
    dictionaries, random, found = dictionaries_of(data, lang), Random(seed), []
    for line in lines:
        words = [
            match
            for match in WORD.finditer(line)
            if len(match[0]) >= SHORTEST and match[0].isalpha() and dictionaries.status(match[0])
            if zipf_frequency(match[0], lang) >= COMMON
        ]
        if words:
            match = random.choice(words)
            word, at = match[0], random.randrange(1, len(match[0]) - 1)
            slip = random.choice(
                [word[at + 1], word[at] * 2 + word[at + 1], word[at : at + 2][::-1]]
            )
            typo = word[:at] + slip + word[at + 2 :]
            if not dictionaries.status(typo):
                found.append(_planted(line, match, typo))
    return found


def confusions(lang, lines, most_sets=None):
    """For each word of the recipe's sets, its uses, each written as another word of its set."""
    sets = [
        [word for word in one if regex.fullmatch(r"[\w']+", word)]
        for one in read_sets(recipe_of(lang).confusions)
    ]
    others, random = defaultdict(list), Random(0)
    for members in [one for one in sets if len(one) > 1][:most_sets]:
        for word in members:
            others[word] += [other for other in members if other != word]
    found = defaultdict(list)
    for line in random.sample(lines, len(lines)):
        line = line.replace("’", "'")
        for match in WORD.finditer(line):
            if match[0] in others and len(found[match[0]]) < USES_PER_WORD:
                found[match[0]].append(_planted(line, match, random.choice(others[match[0]])))
    return {word: uses for word, uses in found.items() if len(uses) >= LEAST_USES}
