"""Normalizes one batch of a file at a time, and notes what was wrong with it."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, Protocol

from stream_norm.errors import SettingsError
from stream_norm.files.entries import Entry
from stream_norm.files.lines import LineReader
from stream_norm.languages.choice import decide_language
from stream_norm.languages.tags import language_code
from stream_norm.normalizer import Normalizer, too_long
from stream_norm.pipeline.normalizers import Normalizers
from stream_norm.pipeline.pipeline import Pipeline
from stream_norm.settings import Settings
from stream_norm.text.edits import Result


class Job(NamedTuple):
    """What a converter is made from. `lang` forces the language; else `pack` does."""

    settings: Settings
    lang: str | None = None
    pack: Path | None = None


class FileFormat(Protocol):
    """`read` runs in the main process, and never holds an entry back for more input.

    Its groups may be iterated, and `convert` may run, in another process, on copies.
    """

    def read(self, reader: LineReader) -> Iterator[Iterable[Entry]]: ...

    def convert(self, entries: list[Entry], converter: "Converter") -> bytes: ...


class Batch(NamedTuple):
    """`fallback` is the language of the entries that cannot be identified."""

    file_format: FileFormat
    entries: Iterable[Entry]
    fallback: str | None


class Converted(NamedTuple):
    """The output of a batch, its problems by line number, and how many events were left out."""

    output: bytes
    problems: list[tuple[int, str]]
    skipped: int
    private: int


class Converter:
    """The normalizers of one process, as the formats use them."""

    def __init__(self, job: Job) -> None:
        self.normalizers = Normalizers(job.settings, job.pack)
        self.forced_lang = _forced_language(job.lang, self.normalizers)
        self._default_lang = self.forced_lang or job.settings.default_lang
        self.pipeline = Pipeline(
            job.settings.model_copy(update={"default_lang": self._default_lang}), self.normalizers
        )
        self._max_characters = job.settings.max_characters
        self._fallback: str | None = None
        self._problems: list[tuple[int, str]] = []
        self._skipped = 0

    def convert(self, batch: Batch) -> Converted:
        self._fallback = batch.fallback or self._default_lang
        # A format may keep more in its list than the entries.
        entries = batch.entries if isinstance(batch.entries, list) else list(batch.entries)
        self._problems = [(entry.number, entry.problem) for entry in entries if entry.problem]
        self._skipped = self.pipeline.private_posts = 0
        output = batch.file_format.convert(entries, self)
        return Converted(output, sorted(self._problems), self._skipped, self.pipeline.private_posts)

    def report(self, entry: Entry, problem: str) -> None:
        self._problems.append((entry.number, problem))

    def count_skip(self) -> None:
        self._skipped += 1

    def normalizer_for(self, entry: Entry) -> Normalizer:
        lang = self.forced_lang or decide_language(
            entry.text, entry.tag, self.pipeline.identifier, self._fallback
        )
        return self.normalizers.for_language(lang)

    def normalize(self, entry: Entry, text: str) -> Result:
        """`text` is the entry's, or part of it. A bad entry's result is empty, so none gets out."""
        if text and not entry.problem:
            if len(text) <= self._max_characters:
                return self.normalizer_for(entry).normalize(text)
            self.report(entry, too_long(text, self._max_characters))
        return Result("", [])


def _forced_language(tag: str | None, normalizers: Normalizers) -> str | None:
    if tag is None:
        return normalizers.pack_language
    # A pack for mixed text may have a name that is no language tag, such as trde.
    lang = tag if tag in normalizers.languages else language_code(tag)
    if lang is None:
        raise SettingsError(f"--lang cannot be {tag!r}; write a language code, such as en or pt-BR")
    if normalizers.pack_language not in (None, lang):
        raise SettingsError(
            f"--lang is {tag}, but the pack is for {normalizers.pack_language}; leave --lang out"
        )
    return lang
