"""Tells a spelling of a word from the other words that resemble it."""

from rapidfuzz.distance import Hamming

from lexicon_builder.mining.pairs import Meanings
from lexicon_builder.refresh.recent_words import RecentWords
from stream_norm.candidates.morphology import Morphology
from stream_norm.pack.pack import Pack
from stream_norm.pack.spelling import squeeze

# Shorter or rarer parts (on the Zipf scale) are found by chance in any string.
_SHORTEST_PART, _PART_FREQUENCY = 3, 4.5


class Relatives:
    def __init__(self, pack: Pack, words: RecentWords) -> None:
        self._spelling = pack.spelling
        self._targets = pack.targets
        self._endings = ["", *pack.affixes.suffixes]
        self._morphology = Morphology(pack.vocabulary, pack.affixes, pack.spelling)
        # A pack does not say which prefixes negate, so any but a lone letter is taken to.
        prefixes = [prefix for prefix in pack.affixes.prefixes if len(prefix) > 1]
        self.meanings = Meanings(words, prefixes, pack.guards.negations, [])

    def are_related(self, noisy: str, standard: str) -> bool:
        return (
            self.meanings.differ(noisy, standard, context_decides=True)
            or self._morphology.is_derived(noisy)
            or self._morphology.is_compound(noisy)
            or not self._stems(noisy).isdisjoint(self._stems(standard))
            or self._is_built_on(noisy, standard)
            or self._is_two_words(noisy)
            # `terror` is no spelling of `terrorist`.
            or (standard.startswith(noisy) and len(standard) - len(noisy) >= _SHORTEST_PART)
            # `you'll` and `i'll` are alike only in what is attached to them.
            or ("'" in noisy and "'" in standard)
        )

    def are_minimal_pair(self, noisy: str, standard: str) -> bool:
        """`woke` and `wake`, `hangry` and `hungry`: one letter gives another sound."""
        spelling = self._spelling
        return (
            noisy.isalpha()
            and len(noisy) == len(standard)
            and Hamming.distance(spelling.fold(noisy), spelling.fold(standard)) == 1
            and spelling.sound(noisy) != spelling.sound(standard)
        )

    def _is_two_words(self, word: str) -> bool:
        """`anybody` shares the contexts of `anyone`, and half of its letters."""
        cuts = range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1)
        return any(
            all(
                self._targets.get(part, 0.0) >= _PART_FREQUENCY for part in (word[:cut], word[cut:])
            )
            for cut in cuts
        )

    def _stems(self, word: str) -> set[str]:
        return {word.removesuffix(ending) for ending in self._endings}

    def _is_built_on(self, noisy: str, standard: str) -> bool:
        """`doggo` and `fugly` add to a word; `nightt` and `nighth` only spell its end otherwise."""
        whole, part = (squeeze(self._spelling.fold(word)) for word in (noisy, standard))
        head, found, tail = whole.partition(part)
        is_syllable = len(tail) > 1 or self._spelling.vowels.occur_in(tail) or tail.isdigit()
        return bool(found and (head or is_syllable))
