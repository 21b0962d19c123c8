"""Stands before a broker, and like a cloud's load balancer forgets idle connections in silence."""

import select
import socket
import threading
import time
from contextlib import contextmanager, suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer

from tests.local_kafka.launcher import HOST

IDLE_SECONDS = 3


class _Connection(BaseRequestHandler):
    def handle(self):
        with suppress(OSError), socket.create_connection((HOST, self.server.target)) as broker:
            other = {self.request: broker, broker: self.request}
            used_at = time.monotonic()
            while data := (source := select.select([*other], [], [])[0][0]).recv(2**20):
                if time.monotonic() - used_at < IDLE_SECONDS:
                    other[source].sendall(data)
                    used_at = time.monotonic()
                # Less is a TLS client's goodbye.
                elif source is self.request and len(data) > 30:
                    self.server.swallowed += 1


@contextmanager
def gateway(port, target):
    with ThreadingTCPServer((HOST, port), _Connection) as server:
        server.daemon_threads, server.target, server.swallowed = True, target, 0
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
