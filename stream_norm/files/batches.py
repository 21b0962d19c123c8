"""Groups the entries of a file into batches, without ever holding one back for more input."""

from collections import Counter
from collections.abc import Iterator
from typing import Final

from stream_norm.errors import BadInputError
from stream_norm.feeds.identifier import Identifier
from stream_norm.feeds.language_tags import UNDETERMINED
from stream_norm.files.converter import Batch
from stream_norm.files.entries import Entry, FileFormat
from stream_norm.files.lines import LineReader

# Large enough to hide the cost of handing a batch to another process.
_BATCH_ENTRIES: Final = 1000
_BATCH_CHARACTERS: Final = 1_000_000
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

    def update(self, entries: list[Entry]) -> str:
        for entry in entries:
            if not self._remaining:
                break
            if entry.text and not entry.problem:
                self._remaining -= 1
                if lang := self._identifier.identify(entry.text, _LAST_RESORT):
                    self._votes[lang] += 1
        if not self._votes:
            return _LAST_RESORT
        [(lang, votes)] = self._votes.most_common(1)
        return lang if votes >= _PREVAILING_SHARE * self._votes.total() else UNDETERMINED


def read_batches(
    reader: LineReader, file_format: FileFormat, prevailing: PrevailingLanguage | None
) -> Iterator[Batch]:
    for entries in _group(reader, file_format.read(reader)):
        yield Batch(file_format, entries, prevailing.update(entries) if prevailing else None)


def _group(reader: LineReader, entries: Iterator[Entry]) -> Iterator[list[Entry]]:
    group: list[Entry] = []
    length = 0
    try:
        for entry in entries:
            group.append(entry)
            length += len(entry.text)
            if reader.drained or len(group) == _BATCH_ENTRIES or length > _BATCH_CHARACTERS:
                yield group
                group, length = [], 0
    except BadInputError:
        if group:
            yield group
        raise
    if group:
        yield group
