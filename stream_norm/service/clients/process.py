"""Runs a worker as a child process."""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

from stream_norm.service.errors import WorkerError

# The worker gives itself 8 seconds.
_STOP_SECONDS = 15


class WorkerProcess:
    """`faust -A APPLICATION worker`, with `settings` over those of the environment."""

    def __init__(
        self,
        settings: Mapping[str, object],
        log_file: Path,
        application: str = "stream_norm",
        options: Sequence[str] = (),
    ) -> None:
        variables = {f"STREAM_NORM_{name.upper()}": str(value) for name, value in settings.items()}
        self._log_file = log_file
        with log_file.open("wb") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "faust", "-A", application, "worker", *options],
                env=os.environ | variables,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    @property
    def log(self) -> str:
        return self._log_file.read_text(errors="replace")

    def check_running(self) -> None:
        if (status := self.process.poll()) is not None:
            lines = self.log.splitlines() or ["it logged nothing"]
            errors = (line for line in lines if "[ERROR]" in line or "[CRITICAL]" in line)
            raise WorkerError(f"the worker ended with status {status}: {next(errors, lines[-1])}")

    def stop(self) -> int:
        """Stop it cleanly, and return its exit status."""
        self.process.terminate()
        return self.process.wait(_STOP_SECONDS)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
