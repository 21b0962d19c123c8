"""Opens the web server's port."""

import errno
import socket
from typing import Final

from stream_norm.errors import SettingsError

# Faust's usual port.
FIRST_PORT: Final = 6066
_PORTS_TRIED: Final = 256


def listen(host: str, port: int | None) -> socket.socket:
    """Without a port, take the first that is free."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    ports = [port] if port else range(FIRST_PORT, FIRST_PORT + _PORTS_TRIED)
    for candidate in ports:
        try:
            return socket.create_server((host, candidate), family=family)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise SettingsError(
                    f"cannot listen on web_host {host}, web_port {candidate}: {error.strerror}"
                ) from error
    raise SettingsError(f"web_port {ports[-1]} is in use on {host}; choose another")
