"""Normalizes a whole file and reports its bad lines on standard error."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

from stream_norm.files.batches import PrevailingLanguage, read_batches
from stream_norm.files.converter import Converted, Converter, FileFormat, Job
from stream_norm.files.events import RecordsFormat
from stream_norm.files.lines import LineReader
from stream_norm.files.output import Write
from stream_norm.files.progress import show_progress

# More than a batch allocates. Python's own 700 has it search the caches again and again.
_OBJECTS_BETWEEN_COLLECTIONS: Final = 200_000


def normalize_file(
    reader: LineReader,
    file_format: FileFormat,
    job: Job,
    processes: int,
    write: Write,
    shares_screen: bool,
) -> int:
    """Return the number of bad lines. `shares_screen` says that the output goes to a terminal."""
    converter = Converter(job)
    languages = converter.normalizers.languages
    if converter.forced_lang and converter.forced_lang not in languages:
        _tell(
            f"there is no pack for {converter.forced_lang}, so only overrides change its words; "
            f"packs: {', '.join(languages) or 'none'}"
        )
    is_language_open = not (converter.forced_lang or job.settings.default_lang)
    prevailing = None
    if is_language_open and not isinstance(file_format, RecordsFormat):
        prevailing = PrevailingLanguage(converter.pipeline.identifier)
    batches = read_batches(reader, file_format, prevailing)
    results: Iterator[Converted] = map(converter.convert, batches)
    if processes > 1:
        from stream_norm.files.parallel import convert_in_parallel

        results = convert_in_parallel(job, batches, processes, reader.would_wait)

    bad = skipped = private = 0
    with _rare_collections(), show_progress(reader, shares_screen) as redraw:
        for converted in results:
            write(converted.output)
            for number, problem in converted.problems:
                _tell(f"line {number}: {problem}")
            bad += len(converted.problems)
            skipped += converted.skipped
            private += converted.private
            redraw()
    if skipped:
        _tell(f"events skipped because they hold no post: {skipped:,}")
    if private:
        _tell(f"posts skipped because they are private: {private:,}")
    if bad:
        _tell(f"bad lines: {bad:,}; the rest was processed")
    return bad


@contextmanager
def _rare_collections() -> Iterator[None]:
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def _tell(message: str) -> None:
    print(f"stream-norm: {message}", file=sys.stderr)
