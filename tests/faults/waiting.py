"""Waiting for a condition, and giving up on the run."""

import time

PATIENCE_SECONDS = 180


class RunError(Exception):
    """The run cannot go on."""


def wait_for(condition, what):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise RunError(f"gave up waiting for {what}")
        time.sleep(0.1)
    return result
