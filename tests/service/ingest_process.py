"""`stream-norm ingest` as a child process. It always names a server, so it reaches no real one."""

import os
import subprocess
import sys
from pathlib import Path

COMMAND = Path(sys.executable).with_name("stream-norm")


class IngestProcess:
    def __init__(self, network, url, settings, log_file, options=()):
        variables = {f"STREAM_NORM_{name.upper()}": str(value) for name, value in settings.items()}
        self._log_file = log_file
        with log_file.open("wb") as log:
            self.process = subprocess.Popen(
                [COMMAND, "ingest", network, "--url", url, *options],
                env=os.environ | variables,
                stdout=log,
                stderr=log,
            )

    @property
    def log(self):
        return self._log_file.read_text()

    def check_running(self):
        assert self.process.poll() is None, self.log

    def stop(self):
        self.process.terminate()
        return self.process.wait(15)

    def kill(self):
        self.process.kill()
        self.process.wait()
