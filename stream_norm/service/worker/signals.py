"""Keeps signals from ending a worker that is still starting. Imports nothing slow."""

import signal
import sys
import threading

# In Faust these kill the worker, print variables that hold posts, and open a debugger.
# A SIGHUP that is ignored is not lost: its handler is installed before any lexicon is read.
IGNORED_SIGNALS = (signal.SIGHUP, signal.SIGUSR1, signal.SIGUSR2)


def ignore_signals() -> None:
    for ignored in IGNORED_SIGNALS:
        signal.signal(ignored, signal.SIG_IGN)


def ignore_signals_under_faust() -> None:
    """Act only in Faust's own command. Any other program keeps its handlers."""
    if "faust.cli.faust" in sys.modules and threading.current_thread() is threading.main_thread():
        ignore_signals()
