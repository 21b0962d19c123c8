"""CPU time, of a call or of a command."""

import gc
import os
import subprocess
import time
from typing import NamedTuple


class Cost(NamedTuple):
    cpu: float
    wall: float


def call_seconds(work, *arguments) -> float:
    gc.collect()
    started = time.process_time()
    work(*arguments)
    return time.process_time() - started


def command_cost(command, **options) -> Cost:
    """The seconds that a command takes, with the processes that it starts."""
    before, started = os.times(), time.monotonic()
    subprocess.run(command, check=True, **options)
    after, wall = os.times(), time.monotonic() - started
    user = after.children_user - before.children_user
    return Cost(user + after.children_system - before.children_system, wall)
