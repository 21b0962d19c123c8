"""A progress bar for a file that is being read."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from stream_norm.files.lines import LineReader


@contextmanager
def show_progress(reader: LineReader, shares_screen: bool) -> Iterator[Callable[[], None]]:
    """Yield a function that redraws the bar. It needs a terminal that output leaves free."""
    if not sys.stderr.isatty() or shares_screen or reader.size is None:
        yield lambda: None
        return

    from rich.console import Console
    from rich.progress import Progress

    # With no refreshing thread, the process can still fork safely.
    with Progress(
        console=Console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=False
    ) as progress:
        task = progress.add_task("Normalizing", total=reader.size)
        yield lambda: progress.update(task, completed=reader.position, refresh=True)
