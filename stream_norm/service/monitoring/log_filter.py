"""Thins out aiokafka's complaints: with a broker down, it makes about 70 a second."""

import logging

_QUIET_SECONDS = 10.0


class RepeatFilter(logging.Filter):
    """Passes one warning or error in 10 seconds from each line of aiokafka's source."""

    def __init__(self) -> None:
        super().__init__()
        self._shown_at: dict[tuple[str, int], float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        if record.levelno < logging.WARNING or not record.name.startswith("aiokafka"):
            return True
        origin = (record.pathname, record.lineno)
        if 0 <= record.created - self._shown_at.get(origin, 0) < _QUIET_SECONDS:
            return False
        self._shown_at[origin] = record.created
        return True
