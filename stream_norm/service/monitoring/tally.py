"""Counts every post's edits by method, and the words of a sample of posts."""

from collections import Counter, defaultdict
from collections.abc import Callable
from typing import Final, TypeVar

from stream_norm.editing.reasons import LISTED_NAME, OVERRIDE
from stream_norm.normalizer import Normalizer
from stream_norm.pack.spelling import word_key
from stream_norm.pipeline.normalizers import Normalizers
from stream_norm.text.edits import Result
from stream_norm.text.tokens import WORD, Span

# A sampled post costs half as much again, which matters only on a fast stream.
_SAMPLES_A_SECOND: Final = 200
_MOST_SAMPLES_SAVED: Final = 1000
# With these three, the sample's time and memory are bounded whatever the stream holds.
_LONGEST_POST: Final = 1000
_LONGEST_WORD: Final = 60
_KEPT_ENTRIES: Final = 1000
# So many of a language's entries are tried again when its lexicon changes, and the rest dropped.
_RETRIED_ENTRIES: Final = 100

_Key = TypeVar("_Key", bound=tuple[str, ...])


class Tally:
    def __init__(self) -> None:
        # A mask has no method, and counts under its kind.
        self.methods: defaultdict[str, int] = defaultdict(int)
        self.words_by_language: Counter[str] = Counter()
        self.unknown_by_language: Counter[str] = Counter()
        self.edits: Counter[tuple[str, str, str]] = Counter()
        self.unknown_words: Counter[tuple[str, str]] = Counter()
        self._samples_left = _MOST_SAMPLES_SAVED
        # The lexicon that each language's entries were counted under.
        self._versions: dict[str, str | None] = {}

    def observe(self, normalizer: Normalizer, text: str, result: Result) -> None:
        methods = self.methods
        for edit in result.edits:
            methods[edit.method or edit.kind] += 1
        if self._samples_left and normalizer.lang and len(text) <= _LONGEST_POST:
            self._samples_left -= 1
            self._sample(normalizer, normalizer.lang, text, result)

    def allow_samples(self, seconds: float) -> None:
        earned = int(seconds * _SAMPLES_A_SECOND)
        self._samples_left = min(self._samples_left + earned, _MOST_SAMPLES_SAVED)

    def follow(self, normalizers: Normalizers) -> None:
        """Forget the words that a new lexicon has fixed or keeps."""
        for lang in self._versions:
            self._follow(normalizers.for_language(lang), lang)

    def _follow(self, normalizer: Normalizer, lang: str) -> None:
        if self._versions.setdefault(lang, normalizer.version) != normalizer.version:
            self._versions[lang] = normalizer.version
            _sift(self.edits, lang, lambda edit: _may_be_made(normalizer, *edit[1:]))
            _sift(self.unknown_words, lang, lambda word: any(normalizer.unknown_words(word[1])[0]))

    def _sample(self, normalizer: Normalizer, lang: str, text: str, result: Result) -> None:
        self._follow(normalizer, lang)
        for edit in result.edits:
            if edit.kind == WORD and edit.original:
                original, to = edit.original[:_LONGEST_WORD], edit.to[:_LONGEST_WORD]
                _count(self.edits, (lang, original, to))
        # A feed may have marked a handle or a link that the text alone does not show.
        masked = [Span(e.start, e.end, e.kind) for e in result.edits if e.original is None]
        unknown, word_count = normalizer.unknown_words(text, masked)
        self.words_by_language[lang] += word_count
        self.unknown_by_language[lang] += len(unknown)
        for word in unknown:
            _count(self.unknown_words, (lang, word[:_LONGEST_WORD]))


def _may_be_made(normalizer: Normalizer, original: str, to: str) -> bool:
    """In some post, whatever becomes of the word when it stands alone."""
    explanation = normalizer.explain(original)
    if any(step.reason in (LISTED_NAME, OVERRIDE) for step in explanation.steps):
        return False
    options = [option.text for step in explanation.steps for option in step.options]
    return word_key(to) in map(word_key, [explanation.text, *options])


def _sift(counter: Counter[_Key], lang: str, holds: Callable[[_Key], bool]) -> None:
    for rank, key in enumerate([key for key, _ in counter.most_common() if key[0] == lang]):
        if rank >= _RETRIED_ENTRIES or not holds(key):
            del counter[key]


def _count(counter: Counter[_Key], key: _Key) -> None:
    """Once the counter is full, forget its rarer entries."""
    counter[key] += 1
    if len(counter) > 5 * _KEPT_ENTRIES:
        kept = dict(counter.most_common(_KEPT_ENTRIES))
        counter.clear()
        counter.update(kept)
