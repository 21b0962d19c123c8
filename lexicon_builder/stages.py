"""Running the builder's stages: with progress shown, on all cores, and only once."""

import multiprocessing
import os
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from hashlib import sha256
from itertools import islice
from pathlib import Path
from tempfile import mkdtemp
from typing import Any, TypeVar

from rich.console import Console
from threadpoolctl import threadpool_limits

from lexicon_builder.code_digest import code_digest

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

CORES = os.cpu_count() or 1
console = Console(stderr=True, markup=False, highlight=False)
_task: list[Callable[[Any], Any]] = []


@contextmanager
def step(title: str) -> Iterator[None]:
    started = time.monotonic()
    # Whole lines, since stages may run side by side.
    console.print(f"{title} ...")
    yield
    if (seconds := time.monotonic() - started) >= 1:
        console.print(f"{title} took {seconds:.0f} s")


def cached(cache: Path, title: str, inputs: object, make: Callable[[Path], None]) -> Path:
    """The folder that `make` fills, which is reused while `inputs` and its code are the same."""
    digest = sha256(repr((inputs, code_digest(make.__module__))).encode()).hexdigest()[:16]
    folder = cache / f"{title.replace(' ', '-').lower()}-{digest}"
    if not folder.exists():
        cache.mkdir(parents=True, exist_ok=True)
        unfinished = Path(mkdtemp(dir=cache, prefix="unfinished-"))
        try:
            with step(title):
                make(unfinished)
            if not folder.exists():
                unfinished.rename(folder)
        finally:
            shutil.rmtree(unfinished, ignore_errors=True)
    return folder


def stamps(paths: Iterable[Path]) -> list[tuple[str, int, int]]:
    """What changes when the files do."""
    return [(str(path.resolve()), path.stat().st_size, path.stat().st_mtime_ns) for path in paths]


def in_parallel(
    function: Callable[[list[Item]], Outcome], items: Iterable[Item], size: int
) -> Iterator[Outcome]:
    """Apply `function` to batches of `items`, in order, with a few batches in memory at a time."""
    remaining = iter(items)
    batches = iter(lambda: list(islice(remaining, size)), [])
    # Forked workers inherit the function and its large tables, which need no pickling.
    _task[:] = [function]
    with ProcessPoolExecutor(CORES, multiprocessing.get_context("fork")) as pool:
        while window := list(islice(batches, 8 * CORES)):
            yield from pool.map(_run_task, window)


def _run_task(batch: list[Any]) -> Any:
    # The cores are taken, and BLAS threads that wait for one spin.
    with threadpool_limits(1):
        return _task[0](batch)
