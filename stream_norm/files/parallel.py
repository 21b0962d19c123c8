"""Converts batches in several processes, and gives the results in order."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache
from typing import Final

from stream_norm.errors import BadInputError, StreamNormError
from stream_norm.files.converter import Batch, Converted, Converter, Job

# Keeps every process busy while bounding the memory.
_BATCHES_AHEAD_PER_PROCESS: Final = 3

_job: Job


def convert_in_parallel(
    job: Job, batches: Iterator[Batch], processes: int, input_would_wait: Callable[[], bool]
) -> Iterator[Converted]:
    pending: deque[Future[Converted]] = deque()
    pool = ProcessPoolExecutor(processes, initializer=_start_process, initargs=(job,))
    try:
        try:
            for batch in batches:
                pending.append(pool.submit(_convert, batch))
                ahead = 0 if input_would_wait() else processes * _BATCHES_AHEAD_PER_PROCESS
                while pending and (len(pending) > ahead or pending[0].done()):
                    yield pending.popleft().result()
        except BadInputError:
            yield from (future.result() for future in pending)
            raise
        yield from (future.result() for future in pending)
    except BrokenProcessPool as error:
        raise StreamNormError("a process was killed; if memory ran out, lower --jobs") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start_process(job: Job) -> None:
    global _job
    _job = job
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


@cache
def _converter() -> Converter:
    return Converter(_job)


def _convert(batch: Batch) -> Converted:
    return _converter().convert(batch)
