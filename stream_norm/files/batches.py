"""The batches of a file, each with the language that an unidentified post falls back on."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Final

from stream_norm.files.converter import Batch, FileFormat
from stream_norm.files.entries import Entry
from stream_norm.files.lines import LineReader
from stream_norm.languages.identifier import Identifier
from stream_norm.languages.tags import UNDETERMINED

_SAMPLED_POSTS: Final = 200
_LAST_RESORT: Final = "en"
# In a more mixed file, a guess would often apply the wrong pack: `u` is `you`, or `und`.
_PREVAILING_SHARE: Final = 2 / 3


class PrevailingLanguage:
    """The language of most of the first posts of a file, if any; English until one is known."""

    def __init__(self, identifier: Identifier) -> None:
        self._identifier = identifier
        self._votes: Counter[str] = Counter()
        self._remaining = _SAMPLED_POSTS

    def update(self, entries: Iterable[Entry]) -> str:
        # Even starting to iterate would parse a whole block.
        if self._remaining:
            texts = (entry.text for entry in entries if entry.text and not entry.problem)
            sample = list(islice(texts, self._remaining))
            self._remaining -= len(sample)
            self._votes.update(filter(None, map(self._identifier.identify_by_letters, sample)))
            # Short posts alone need the packs, which take time to load.
            if not self._votes:
                self._votes.update(filter(None, map(self._identifier.identify, sample)))
        if not self._votes:
            return _LAST_RESORT
        [(lang, votes)] = self._votes.most_common(1)
        return lang if votes >= _PREVAILING_SHARE * self._votes.total() else UNDETERMINED


def read_batches(
    reader: LineReader, file_format: FileFormat, prevailing: PrevailingLanguage | None
) -> Iterator[Batch]:
    for entries in file_format.read(reader):
        yield Batch(file_format, entries, prevailing.update(entries) if prevailing else None)
