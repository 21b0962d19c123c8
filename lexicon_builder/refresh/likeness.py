"""Whether a word looks or sounds like a standard one, more loosely than the generators ask."""

from rapidfuzz import process
from rapidfuzz.distance import Indel

from stream_norm.candidates.transliteration import LOOKALIKES
from stream_norm.pack.pack import Pack
from stream_norm.pack.spelling import has_digit, squeeze

_SHORTLIST = 15


class Likeness:
    def __init__(self, pack: Pack, standards: list[str]) -> None:
        self._spelling = pack.spelling
        self._standards = standards
        self._digits = [rule for rule in pack.noise.rewrites if has_digit(rule[0])]
        self._columns = list(zip(*map(self._keys, standards), strict=True))

    def look_alikes(self, noisy: str) -> set[str]:
        return {
            self._standards[number]
            for form in self._forms(noisy)
            for key, column in zip(self._keys(form), self._columns, strict=False)
            for _, _, number in process.extract(
                key, column, scorer=Indel.normalized_similarity, limit=_SHORTLIST
            )
        }

    def between(self, noisy: str, standard: str) -> float:
        """From 0 to 1: the mean of the two best matches among letters, sounds and consonants."""
        theirs = self._keys(standard)
        best = 0.0
        for form in self._forms(noisy):
            ours = self._keys(form)
            matches = sorted(map(Indel.normalized_similarity, ours, theirs))
            best = max(best, sum(matches[1:]) / 2)
        return best

    def starts_alike(self, noisy: str, standard: str) -> bool:
        """A blend takes another start, as `fugly` does; a spelling keeps the letter or sound."""
        letters, sound, _ = self._keys(standard)
        starts = {letters[:1], sound[:1], letters.lstrip(self._spelling.conventions.vowels)[:1]}
        return any(key[:1] in starts for form in self._forms(noisy) for key in self._keys(form))

    def _keys(self, word: str) -> tuple[str, str, str]:
        spelling = self._spelling
        return squeeze(spelling.fold(word)), spelling.sound(word), spelling.skeleton(word)

    def _forms(self, noisy: str) -> set[str]:
        """The word, and each way to read a digit in it as letters."""
        marked = f"^{noisy}$"
        sounded = (marked.replace(old, new).strip("^$") for old, new in self._digits)
        return {noisy, noisy.translate(LOOKALIKES), *sounded}
