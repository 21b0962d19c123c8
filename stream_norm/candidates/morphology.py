"""Known wins: recognising correct words that are in no word list."""

from typing import Final, final

from stream_norm.pack.parameters import Affixes
from stream_norm.pack.spelling import Spelling
from stream_norm.pack.vocabulary import SLANG, Vocabulary, has_origin

# Safety: shorter parts make a compound of any typo, as in `mus|te`.
_SHORTEST_PART: Final = 4


@final
class Morphology:
    def __init__(self, vocabulary: Vocabulary, affixes: Affixes, spelling: Spelling) -> None:
        self._vocabulary = vocabulary
        self._prefixes = affixes.prefixes
        self._suffixes = affixes.suffixes
        self._links = spelling.conventions.compound_links

    def is_compound(self, word: str) -> bool:
        """Whether known words make it up: `hamster|käfig`, `liebling|s|video`, `re-tweet`."""
        if "-" in word:
            return all(part in self._vocabulary.words for part in word.split("-"))
        if self._links:
            for head in self._vocabulary.words.prefixes(word):
                if self._is_stem(head) and self._is_tail(word[len(head) :]):
                    return True
        return False

    def _is_tail(self, rest: str) -> bool:
        return any(
            rest.startswith(link) and self._is_stem(rest[len(link) :]) for link in self._links
        )

    def is_derived(self, word: str) -> bool:
        """Whether it is a standard word with a common affix, which many typos are too."""
        for suffix in self._suffixes:
            if word.endswith(suffix) and self._is_stem(word[: -len(suffix)]):
                return True
        for prefix in self._prefixes:
            if word.startswith(prefix) and self._is_stem(word[len(prefix) :]):
                return True
        return False

    def is_inflected_slang(self, word: str) -> bool:
        """`hodling`. One letter more is as often a slip."""
        return any(
            len(word) - _SHORTEST_PART >= len(suffix) > 1
            and word.endswith(suffix)
            and has_origin(self._vocabulary.traits(word[: -len(suffix)]), SLANG)
            for suffix in self._suffixes
        )

    def _is_stem(self, part: str) -> bool:
        return len(part) >= _SHORTEST_PART and self._vocabulary.is_word(part)
