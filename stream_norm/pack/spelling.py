"""A language's writing conventions, and the keys under which look-alike spellings meet."""

import re
import unicodedata
from typing import Final, final

from librt.strings import StringWriter
from mypy_extensions import i64

from stream_norm.pack.parameters import Conventions
from stream_norm.text.characters import Characters, lowered
from stream_norm.text.notation import Notation

_CURLY: Final = "’‘´`ʼ"
_APOSTROPHES: Final = str.maketrans(_CURLY, "'" * len(_CURLY))
_APOSTROPHE: Final = Characters(f"'{_CURLY}")
# Composing takes quadratic time on a long run of marks, and no word is this long.
LONGEST_COMPOSED: Final = 200
_compose: Final = unicodedata.normalize
# Small Latin, Greek, Cyrillic and Arabic letters, which stay as they are in a key.
_KEY_LETTERS: Final = Characters(
    [
        letter
        for letter in map(chr, [*range(0x250), *range(0x3AC, 0x460), *range(0x621, 0x64B)])
        if letter.isalpha() and letter == letter.lower()
    ]
)


def plain_form(word: str) -> str:
    """`word` with composed accents and straight apostrophes."""
    if word.isascii() or len(word) > LONGEST_COMPOSED:
        return word.replace("`", "'")
    return _compose("NFC", word.translate(_APOSTROPHES) if _APOSTROPHE.occur_in(word) else word)


def word_key(word: str) -> str:
    """The form under which a word is looked up."""
    return word if _KEY_LETTERS.make_up(word) else lower_case(plain_form(word))


def lower_case(word: str) -> str:
    """`str.lower` would leave the dot of `İ` behind as a mark of its own."""
    return lowered(word.replace("İ", "i"))


def has_digit(word: str) -> bool:
    return not word.isalpha() and any(map(str.isdigit, word))


def squeeze(word: str) -> str:
    """Write each run of a letter once: `goood` gives `god`."""
    return _limit_runs(word, 1)


def shorten_runs(word: str) -> str:
    """Write each run of a letter at most twice: `goood` gives `good`."""
    return _limit_runs(word, 2)


def _limit_runs(word: str, longest: i64) -> str:
    kept: list[str] | None = None
    start: i64 = 0
    run: i64 = 1
    for at in range(1, i64(len(word))):
        run = run + 1 if ord(word[at]) == ord(word[at - 1]) else 1
        if run > longest:
            kept = kept or []
            kept.append(word[start:at])
            start = at + 1
    return word if kept is None else "".join(kept) + word[start:]


@final
class Spelling:
    def __init__(self, conventions: Conventions) -> None:
        self.conventions = conventions
        self.notation = Notation(
            conventions.ordinals, conventions.units, conventions.inclusive_endings
        )
        self.letters = Characters(conventions.alphabet)
        self.vowels = Characters(conventions.vowels)
        self.elisions = conventions.elisions
        self._fillers = [sign for sign, folded in conventions.folds.items() if not folded]
        self._elided_before = frozenset(conventions.elided_before)
        self.adjacent_keys = _adjacent_keys(conventions.keyboard)
        self.inclusive_suffixes = frozenset(conventions.inclusive_suffixes)
        hyphenated = [f"-{suffix}" for suffix in conventions.inclusive_suffixes]
        self._inclusive_endings = (*conventions.inclusive_endings, *hyphenated)
        self._frozen_marks = Characters(conventions.frozen_marks)
        bare = {letter: unicodedata.normalize("NFD", letter)[0] for letter in conventions.alphabet}
        folds = {**bare, "'": "", "-": "", **conventions.folds}
        self._folds = {ord(letter): folded for letter, folded in folds.items()}
        self._marked = Characters([letter for letter, folded in folds.items() if letter != folded])
        self._sounds = conventions.sounds
        longest_first = sorted(conventions.sounds, key=len, reverse=True)
        self._sound_pattern = re.compile("|".join(map(re.escape, longest_first)) or "(?!)")

    def may_change(self, key: str) -> bool:
        """False for words in another script, with a frozen mark, or in an inclusive form."""
        if not self.letters.occur_in(key) or self._frozen_marks.occur_in(key):
            return False
        return not key.endswith(self._inclusive_endings)

    def elision_length(self, word: str) -> int:
        """2 for `l'école`, and 0 for a word with no elision."""
        if self.elisions:
            cut = _APOSTROPHE.first_in(word) + 1
            if cut < len(word) and word_key(word[:cut]) in self.elisions:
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

    def without_fillers(self, word: str) -> str:
        """Drop the signs that only stretch a word, as the tatweel does; but not from its end."""
        for filler in self._fillers:
            if filler in word and not word.endswith(filler):
                word = word.replace(filler, "")
        return word

    def fold(self, word: str) -> str:
        """Drop accents, apostrophes and hyphens."""
        if not self.is_marked(word):
            return word
        folded = StringWriter()
        for at in range(i64(len(word))):
            code = ord(word[at])
            if self._marked.has(code):
                folded.write(self._folds[code])
            else:
                folded.append(code)
        return folded.getvalue()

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
        letters = StringWriter()
        for at in range(i64(len(word))):
            if at == 0 or not self.vowels.has(ord(word[at])):
                letters.append(ord(word[at]))
        return squeeze(self.fold(letters.getvalue()))


def _adjacent_keys(rows: list[str]) -> frozenset[str]:
    """Every pair of keys that touch, in both orders. Each row sits half a key to the right."""
    pairs = [row[column : column + 2] for row in rows for column in range(len(row) - 1)]
    for number in range(1, len(rows)):
        for column, key in enumerate(rows[number]):
            pairs += [key + above for above in rows[number - 1][column : column + 2]]
    return frozenset(pairs + [pair[::-1] for pair in pairs])
