"""Invents spellings that no run-time generator solves, and plants them in real posts."""

import random
import re
from collections import Counter

from stream_norm import Normalizer
from stream_norm.candidates.generators import METHODS, Search, propose
from stream_norm.pack.spelling import shorten_runs
from stream_norm.words.word_types import WordTypes

WORD = re.compile(r"(?<!\S)[a-z]{5,}(?=[ .,!?]|$)")
# What writers do to a word: respell a sound, drop a letter, or decorate its end.
HABITS = [
    *[("c", "k"), ("k", "q"), ("s", "z"), ("f", "ph"), ("th", "f"), ("v", "b"), ("t", "d")],
    *[("i", "y"), ("o", "u"), ("o", "0"), ("e", "3"), ("a", "e"), ("ee|ea", "ii"), ("ou", "ew")],
    *[("er$", "ah"), ("ing$", "en"), ("y$", "eh"), ("(?<=.)[lr]", "w"), ("$", "z"), ("$", "h")],
    *[("(?<=.)[aeiou]", "")] * 6,
    *[("(?<=..)[^aeiou]", "")] * 2,
]
ATTEMPTS = 200


def is_unsolved(noisy: str, standard: str, normalizer: Normalizer) -> bool:
    """The pack has never seen the spelling, and no generator or rule leads to the word."""
    pack = normalizer.pack
    search = Search(pack.spelling, pack.targets, pack.index, pack.noise, depth=1)
    return not (
        noisy in pack.vocabulary.words
        or noisy in pack.lexicon.entries
        or standard in propose(shorten_runs(noisy), search, METHODS)
        or any(one.text == standard for one in WordTypes(pack, True, {}).get(noisy).readings)
    )


def respell(word: str, generator: random.Random) -> str:
    for _ in range(generator.choice((2, 2, 3))):
        places = [(found, new) for old, new in HABITS for found in re.finditer(old, word)]
        found, new = generator.choice(places)
        word = word[: found.start()] + new + word[found.end() :]
    return word


def invent(
    posts: list[str], normalizer: Normalizer, count: int, uses: int, seed: int
) -> dict[str, str]:
    """Spellings of words drawn at random from those that at least twice `uses` posts have."""
    generator, pack = random.Random(seed), normalizer.pack
    counts = Counter(word for post in posts for word in set(WORD.findall(post)))
    words = sorted(
        word
        for word, found in counts.items()
        if found >= 2 * uses and pack.vocabulary.is_standard(word) and word not in pack.guards.never
    )
    # Odd and even seeds share no word, and each seed has its own spellings.
    words = words[seed % 2 :: 2]
    generator.shuffle(words)
    spellings: dict[str, str] = {}
    for word in words:
        attempts = (respell(word, generator) for _ in range(ATTEMPTS))
        usable = (one for one in attempts if len(one) > 3 and is_unsolved(one, word, normalizer))
        if len(spellings) < count and (noisy := next(usable, None)):
            spellings.setdefault(noisy, word)
    return spellings


def plant(
    posts: list[str], spellings: dict[str, str], uses: int, seed: int
) -> tuple[list[str], dict[int, str]]:
    """The posts with each spelling in `uses` of them, and the spelling in each of those."""
    order = list(range(len(posts)))
    random.Random(seed).shuffle(order)
    noisy_of = {standard: noisy for noisy, standard in spellings.items()}
    result, planted, counts = list(posts), {}, Counter[str]()
    for number in order:
        post = posts[number]
        for found in WORD.finditer(post):
            if found[0] in noisy_of and counts[found[0]] < uses:
                counts[found[0]] += 1
                planted[number] = noisy_of[found[0]]
                result[number] = post[: found.start()] + planted[number] + post[found.end() :]
                break
    return result, planted
