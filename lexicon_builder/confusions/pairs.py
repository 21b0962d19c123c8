"""The pairs of correct words that may be confused."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum
from itertools import combinations
from pathlib import Path

from rapidfuzz.distance import OSA

from lexicon_builder.sources.census import UNUSED
from lexicon_builder.sources.corpus import read_lines
from lexicon_builder.sources.dictionaries import ACCEPTED
from lexicon_builder.sources.labels import Labels, changes
from lexicon_builder.sources.words import Words
from stream_norm.pack.contrasts import ANY_NAME, ANY_NUMBER
from stream_norm.pack.spelling import word_key

# On the Zipf scale. Rarer words have too few uses to show that they are confused.
_SOUND_FREQUENCY, _PATTERN_FREQUENCY = 4.3, 2.5
# A listed word that stays this often has contexts of its own to learn.
_OWN_CONTEXTS = 0.1
_LONGEST_NAME, _RESULTS_AGAINST_NAMES = 4, 90


class Origin(IntEnum):
    """Where a pair was found. The higher, the more it is believed without evidence."""

    READINGS = 0  # two senses of a listed word, which need telling apart but are not confused
    SOUND = 1
    PATTERN = 2
    LISTED = 3


def read_sets(paths: Iterable[Path]) -> list[list[str]]:
    """A set a line. `_` stands for a blank, `-er` for an ending and `un-` for a beginning."""
    lines = (
        word_key(line).partition("#")[0].split() for path in paths for line in read_lines(path)
    )
    return [[member.replace("_", " ") for member in line] for line in lines if line]


def find_pairs(words: Words, sets: list[list[str]], gold: Labels) -> dict[tuple[str, str], Origin]:
    """Each pair is in alphabetical order."""
    spelling = words.spelling
    correct = [
        word
        for word, frequency in words.targets.items()
        if frequency >= _PATTERN_FREQUENCY and word in words.standard
        if word not in words.regional
        if words.status[word] == ACCEPTED or spelling.conventions.capitalised_nouns
    ]
    known = set(correct)
    frequent = [word for word in correct if words.targets[word] >= _SOUND_FREQUENCY]
    labelled = [(key, text) for key, text, _ in changes(gold) if {key, text} <= known]
    affixes = [members for members in sets if "-" in (members[0][0], members[0][-1])]
    found = {
        Origin.READINGS: [*_readings(words), *_against_names(words)],
        Origin.SOUND: [
            pair
            for pair in [*_alike(frequent, spelling.sound), *labelled]
            if OSA.distance(*pair) <= 2 and not _is_inflection(*pair)
        ],
        Origin.PATTERN: [
            *_alike([word for word in correct if "-" not in word], spelling.fold),
            *[pair for members in affixes for pair in _with_affixes(members, correct, known)],
        ],
        Origin.LISTED: [
            pair for one in sets if one not in affixes for pair in combinations(one, 2)
        ],
    }
    return {
        (min(pair), max(pair)): origin
        for origin, pairs in found.items()
        for pair in pairs
        if origin == Origin.LISTED or not words.are_variants(*pair)
    }


def _is_inflection(one: str, other: str) -> bool:
    """Gender and number are grammar, and often hang on a word that is far away."""
    return one.startswith(other) or other.startswith(one)


def _readings(words: Words) -> Iterator[tuple[str, str]]:
    for key, shares in words.written.items():
        best = max(shares, key=shares.__getitem__)
        if key not in shares or (len(key) > 2 and shares[key] >= _OWN_CONTEXTS):
            yield from ((best, text) for text in shares if text != best)
        elif best != key:
            yield from ((best, text) for text in shares if text not in (best, key))


def _against_names(words: Words) -> list[tuple[str, str]]:
    """The commonest results of short words, since those may also be names, initials or numbers."""
    uses: Counter[tuple[str, str]] = Counter()
    for key, text, share in changes(words.written):
        if len(key) <= _LONGEST_NAME:
            pair = (text, ANY_NUMBER if key.isdigit() else ANY_NAME)
            uses[pair] += round(share * words.raw.get(key, UNUSED).uses)
    return [pair for pair, _ in uses.most_common(_RESULTS_AGAINST_NAMES)]


def _alike(words: list[str], key_of: Callable[[str], str]) -> Iterator[tuple[str, str]]:
    groups = defaultdict(list)
    for word in words:
        groups[key_of(word)].append(word)
    return (pair for group in groups.values() for pair in combinations(group, 2))


def _with_affixes(
    members: list[str], words: list[str], known: set[str]
) -> Iterator[tuple[str, str]]:
    for one, other in combinations(members, 2):
        affix = one.strip("-")
        for word in words:
            stem = word.removesuffix(affix) if one[0] == "-" else word.removeprefix(affix)
            twin = stem + other[1:] if one[0] == "-" else other[:-1] + stem
            if 1 < len(stem) < len(word) and twin in known:
                yield word, twin
