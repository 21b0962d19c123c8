"""A language's writing conventions, and the keys under which look-alike spellings meet."""

import re
import unicodedata
from typing import Final, final

from stream_norm.pack.parameters import Conventions
from stream_norm.text.characters import Characters

_DOUBLED: Final = re.compile(r"(.)(?=\1)")
_TRIPLED: Final = re.compile(r"(.)(?=\1\1)")
_APOSTROPHES: Final = str.maketrans("’‘´`ʼ", "'''''")
# Composing takes quadratic time on a long run of marks, and no word is this long.
LONGEST_COMPOSED: Final = 200
_compose: Final = unicodedata.normalize


def plain_form(word: str) -> str:
    """`word` with composed accents and straight apostrophes."""
    if word.isascii() or len(word) > LONGEST_COMPOSED:
        return word.replace("`", "'")
    return _compose("NFC", word if word.isalpha() else word.translate(_APOSTROPHES))


def word_key(word: str) -> str:
    """The form under which a word is looked up."""
    return lower_case(plain_form(word))


def lower_case(word: str) -> str:
    """`str.lower` would leave the dot of `İ` behind as a mark of its own."""
    return word.replace("İ", "i").lower()


def squeeze(word: str) -> str:
    """Write each run of a letter once: `goood` gives `god`."""
    return _DOUBLED.sub("", word) if _has_run(word, 2) else word


def shorten_runs(word: str) -> str:
    """Write each run of a letter at most twice: `goood` gives `good`."""
    return _TRIPLED.sub("", word) if _has_run(word, 3) else word


def _has_run(word: str, length: int) -> bool:
    run = 1
    for at in range(1, len(word)):
        run = run + 1 if ord(word[at]) == ord(word[at - 1]) else 1
        if run == length:
            return True
    return False


@final
class Spelling:
    def __init__(self, conventions: Conventions) -> None:
        self.conventions = conventions
        self.letters = Characters(conventions.alphabet)
        self._key_letters = Characters(
            [one for one in conventions.alphabet if one.isalpha() and word_key(one) == one]
        )
        self.vowels = frozenset(conventions.vowels)
        self.elisions = conventions.elisions
        self._elided_before = frozenset(conventions.elided_before)
        self.adjacent_keys = _adjacent_keys(conventions.keyboard)
        self._frozen_marks = Characters(conventions.frozen_marks)
        bare = {letter: unicodedata.normalize("NFD", letter)[0] for letter in conventions.alphabet}
        folds = {**bare, "'": "", "-": "", **conventions.folds}
        self._folds = str.maketrans(folds)
        self._marked = Characters([letter for letter, folded in folds.items() if letter != folded])
        self._no_vowels = str.maketrans("", "", conventions.vowels)
        self._sounds = conventions.sounds
        longest_first = sorted(conventions.sounds, key=len, reverse=True)
        self._sound_pattern = re.compile("|".join(map(re.escape, longest_first)) or "(?!)")

    def key(self, word: str) -> str:
        """`word_key`, which most words of the language are already."""
        return word if self._key_letters.make_up(word) else word_key(word)

    def may_change(self, key: str) -> bool:
        """False for words in another script, and for those that carry a frozen mark."""
        return self.letters.occur_in(key) and not self._frozen_marks.occur_in(key)

    def elision_length(self, word: str) -> int:
        """2 for `l'école`, and 0 for a word with no elision."""
        if self.elisions and not word.isalpha():
            cut = word.translate(_APOSTROPHES).find("'") + 1
            if 0 < cut < len(word) and word_key(word[:cut]) in self.elisions:
                return cut
        return 0

    def split_elision(self, word: str) -> list[str]:
        cut = self.elision_length(word)
        return [word[:cut], word[cut:]] if cut else [word]

    def elides_before(self, word: str) -> bool:
        return word[0] in self._elided_before

    def with_elision(self, elision: str, word: str) -> str:
        """`j'ai`, but `je suis`; empty if the full form is not known."""
        if self.elides_before(word):
            return elision + word
        return self.elisions[elision] and f"{self.elisions[elision]} {word}"

    def symbols(self, phrase: str) -> str:
        """A standard word or phrase as the language model writes it."""
        if not self.elisions:
            return phrase
        return " ".join([part for word in phrase.split() for part in self.split_elision(word)])

    def fold(self, word: str) -> str:
        """Drop accents, apostrophes and hyphens."""
        return word.translate(self._folds) if self.is_marked(word) else word

    def is_marked(self, word: str) -> bool:
        """Whether it has an accent, an apostrophe or a hyphen."""
        return self._marked.occur_in(word)

    def sound(self, word: str) -> str:
        """A key that words which sound alike share: `wida` and `wieder`."""
        spoken = self._sound_pattern.sub(self._sound_of, f"^{shorten_runs(word)}$")
        return squeeze(self.fold(spoken.strip("^$")))

    def _sound_of(self, letters: re.Match[str]) -> str:
        return self._sounds[letters[0]]

    def skeleton(self, word: str) -> str:
        """The first letter and the consonants: `tmrw` for `tomorrow`."""
        return squeeze(self.fold(word[:1] + word[1:].translate(self._no_vowels)))


def _adjacent_keys(rows: list[str]) -> frozenset[str]:
    """Every pair of keys that touch, in both orders. Each row sits half a key to the right."""
    pairs = [row[column : column + 2] for row in rows for column in range(len(row) - 1)]
    for number in range(1, len(rows)):
        for column, key in enumerate(rows[number]):
            pairs += [key + above for above in rows[number - 1][column : column + 2]]
    return frozenset(pairs + [pair[::-1] for pair in pairs])
