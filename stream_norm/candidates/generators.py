"""The candidate generators. Each takes a word and yields standard words that it may stand for."""

from collections.abc import Callable
from typing import Final, final

from mypy_extensions import i64

from stream_norm.pack.parameters import Noise
from stream_norm.pack.spelling import Spelling, has_digit, squeeze
from stream_norm.tables.hashing import Sieve, hash_of
from stream_norm.tables.index import Index

# Below this Zipf frequency, short words are mostly abbreviations that any word splits into.
_SHORT_PART_FREQUENCY: Final = 5.5
_PART_FREQUENCY: Final = 3.5
# A shorter string is two edits from some word by chance.
_SHORTEST_DISTANT: Final = 7


@final
class Search:
    """What the generators look in."""

    def __init__(
        self, spelling: Spelling, targets: dict[str, float], index: Index, noise: Noise, depth: int
    ) -> None:
        self.spelling = spelling
        self.targets = targets
        self.sieve = Sieve(targets)
        self.index = index
        self.aliases = noise.aliases
        self.rewrites = [(noisy, standard) for noisy, standard in noise.rewrites]
        self.depth = depth


def index_keys(word: str, spelling: Spelling) -> list[str]:
    """The keys under which the generators expect to find a standard word."""
    folded = spelling.fold(word)
    keys = [f"={squeeze(folded)}", f"~{spelling.sound(word)}", f"_{spelling.skeleton(word)}"]
    return keys + _deletions(folded)


def _deletions(word: str) -> list[str]:
    return [word] + [word[:cut] + word[cut + 1 :] for cut in range(len(word))]


def accents(word: str, search: Search) -> list[str]:
    """Words that differ only in accents, apostrophes or hyphens: `dont`, `nao`."""
    fold = search.spelling.fold
    folded = fold(word)
    return [found for found in search.index.find(f"={squeeze(folded)}") if fold(found) == folded]


def repeats(word: str, search: Search) -> list[str]:
    """Words that differ in how often a letter is written: `goood`, `muste`, `plsss`."""
    squeezed = squeeze(search.spelling.fold(word))
    found = search.index.find(f"={squeezed}")
    if len(squeezed) < len(word) and squeezed in search.aliases:
        found.append(search.aliases[squeezed])
    return found


def rewrite(word: str, search: Search) -> list[str]:
    """What a cascade of up to `search.depth` rewrite rules leads to: `goin`, `l8r`."""
    forms = [f"^{word}$"]
    found: list[str] = []
    for step in range(1, search.depth + 1):
        is_last = step == search.depth
        forms = [new for form in forms for new in _rewritten(form, search, is_last)]
        if not is_last:
            forms = list(dict.fromkeys(forms))
        found += [form[1:-1] for form in forms if form[1:-1] in search.targets]
    return found


def _rewritten(form: str, search: Search, only_targets: bool) -> list[str]:
    forms: list[str] = []
    for noisy, standard in search.rewrites:
        start: i64 = form.find(noisy)
        while start >= 0:
            end = start + len(noisy)
            if not only_targets or search.sieve.may_hold(_hash_between(form, start, standard, end)):
                forms.append(form[:start] + standard + form[end:])
            start = form.find(noisy, start + 1)
    return forms


def _hash_between(form: str, start: i64, middle: str, end: i64) -> i64:
    """That of `form[:start] + middle + form[end:]`, without its first and last character."""
    hashed = hash_of(form, 1, start)
    hashed = hash_of(middle, i64(start == 0), len(middle) - i64(end == len(form)), hashed)
    return hash_of(form, end, len(form) - 1, hashed)


def phonetic(word: str, search: Search) -> list[str]:
    """Words that sound the same: `wida`, `fone`."""
    return search.index.find(f"~{search.spelling.sound(word)}")


def distance(word: str, search: Search) -> list[str]:
    """Words that become the same when one letter is deleted from either or both: `teh`."""
    return search.index.find_all(_deletions(search.spelling.fold(word)))


def distant(word: str, search: Search) -> list[str]:
    """The same with two letters deleted from a long word: `neccesarry`."""
    folded = search.spelling.fold(word)
    if len(folded) < _SHORTEST_DISTANT:
        return []
    once = _deletions(folded)[1:]
    twice = [form[:at] + form[at + 1 :] for cut, form in enumerate(once) for at in range(cut)]
    return search.index.find_all(twice)


def skeleton(word: str, search: Search) -> list[str]:
    """Longer words with the same consonants: `tmrw`."""
    similar = search.index.find(f"_{search.spelling.skeleton(word)}")
    return [found for found in similar if len(found) > len(word)]


def split(word: str, search: Search) -> list[str]:
    """Two words that were run together: `alot`, `jai`."""
    found: list[str] = []
    for cut in range(1, i64(len(word))):
        if not search.sieve.may_hold(hash_of(word, cut, len(word))):
            continue
        head, tail = word[:cut], word[cut:]
        if _is_part(tail, search):
            if _is_part(head, search) and f"{head}'" not in search.spelling.elisions:
                found.append(f"{head} {tail}")
            if f"{head}'" in search.spelling.elisions:
                found.append(search.spelling.with_elision(f"{head}'", tail))
    return [phrase for phrase in found if phrase]


def _is_part(word: str, search: Search) -> bool:
    least = _SHORT_PART_FREQUENCY if len(word) < 3 else _PART_FREQUENCY
    return search.targets.get(word, 0.0) >= least


Generator = Callable[[str, Search], list[str]]

# An edit's method is the first of these that found it.
GENERATORS: Final[dict[str, Generator]] = {
    "accents": accents,
    "repeats": repeats,
    "rewrite": rewrite,
    "phonetic": phonetic,
    "distance": distance,
    "skeleton": skeleton,
    "split": split,
    "distant": distant,
}
METHODS: Final = list(GENERATORS)
# These are slow, and run only where those before them found nothing.
_LAST_RESORTS: Final = ["distant"]


def propose(word: str, search: Search, methods: list[str]) -> dict[str, int]:
    """Each candidate, with one bit set for each of METHODS that found it."""
    proposals: dict[str, int] = {}
    # A digit is part of a name or a code, unless a rule reads it as letters.
    if has_digit(word):
        methods = [method for method in methods if method == "rewrite"]
    for method in methods:
        if proposals and method in _LAST_RESORTS:
            continue
        bit = 1 << METHODS.index(method)
        for found in GENERATORS[method](word, search):
            proposals[found] = proposals.get(found, 0) | bit
    return proposals


def first_method(bits: int) -> str:
    return METHODS[(bits & -bits).bit_length() - 1]
