"""The run's workers, under a supervisor that restarts those that end."""

import re
import signal
import threading
from collections import Counter
from contextlib import suppress
from http.client import HTTPException

from stream_norm.service.clients.process import WorkerProcess
from tests.faults.waiting import wait_for
from tests.service.web_client import ask, metrics, web_address

APPLICATION = "tests.faults.faulty_app"
_CRASH = re.compile(r"Crashed reason=(\w+)|(No clean stop)|(Cannot start)")


class Crew:
    def __init__(self, settings, folder):
        self.wanted = 2
        self.running = []
        self.ended = []
        self._signalled = set()
        self._settings, self._folder = settings, folder
        self._closing = threading.Event()
        self._supervisor = threading.Thread(target=self._supervise, daemon=True)

    def __enter__(self):
        self._supervisor.start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._supervisor.join()
        for worker in self.running:
            worker.__exit__()

    def _supervise(self):
        while not self._closing.wait(0.1):
            gone = [worker for worker in self.running if worker.process.poll() is not None]
            self.running = [worker for worker in self.running if worker not in gone]
            self.ended += gone
            if len(self.running) < self.wanted:
                log = self._folder / f"worker-{len(self.ended) + len(self.running)}.log"
                self.running = [*self.running, WorkerProcess(self._settings, log, APPLICATION)]

    def ready(self):
        """Wait until a worker says that it is ready, and return those that do."""
        return wait_for(lambda: list(filter(self._is_ready, self.running)), "a ready worker")

    def _is_ready(self, worker):
        with suppress(OSError, HTTPException):
            address = worker not in self._signalled and web_address(worker)
            return address and ask(address, "/ready", timeout=1)[0] == 200
        return False

    def end(self, worker, number):
        self._signalled.add(worker)
        worker.process.send_signal(number)

    def pause(self, worker, seconds):
        self.end(worker, signal.SIGSTOP)
        timer = threading.Timer(seconds, self.resume, [worker])
        timer.daemon = True
        timer.start()

    def resume(self, worker):
        worker.process.send_signal(signal.SIGCONT)
        self._signalled.discard(worker)

    def halt_at(self, point):
        """Have the first worker that comes to this point stop itself there, and return it."""
        trigger = self._folder / point
        trigger.touch()
        taken = wait_for(lambda: next(self._folder.glob(f"{point}.*"), None), point)
        taken.unlink()
        [worker] = [one for one in self.running if taken.suffix == f".{one.process.pid}"]
        self._signalled.add(worker)
        return worker

    def total(self, metric):
        """Over the workers that are ready."""
        return sum(metrics(web_address(worker))[metric] for worker in self.ready())

    def exits(self):
        """How many workers ended in each way."""
        return Counter(map(_cause_of_exit, self.ended))


def _cause_of_exit(worker):
    status = worker.process.returncode
    if status <= 0:
        return signal.Signals(-status).name if status else "clean stop"
    found = _CRASH.search(worker.log)
    return found[found.lastindex] if found else f"status {status}"
