"""Whether a worker is alive and ready, judged by what it last did."""

import time
from collections.abc import Callable
from typing import Final

# Five of the checks that measure lag; a healthy fetch takes well under a second.
_READY_SECONDS: Final = 10
# Longer than a request's timeout, and than a rebalance, which may take a session timeout.
_STUCK_SECONDS: Final = 120


class Health:
    def __init__(self, session_timeout: float, clock: Callable[[], float] = time.monotonic) -> None:
        self.in_group = False
        self._clock = clock
        self._stuck_seconds = _STUCK_SECONDS + 2 * session_timeout
        self._lag: dict[int, int] = {}
        self._progress_at: float | None = None
        self._answered_at: float | None = None
        self._silent_at = clock()

    def note_progress(self) -> None:
        """A step has been delivered, or a fetch was empty."""
        self._progress_at = self._clock()

    def note_lag(self, lag: dict[int, int]) -> None:
        self._lag, self._answered_at = lag, self._clock()

    def note_silent_broker(self) -> None:
        self._silent_at = self._clock()

    @property
    def lag(self) -> dict[int, int] | None:
        """Undelivered records by partition, or None while the broker does not say."""
        if self._answered_at is None or self._clock() - self._answered_at > _READY_SECONDS:
            return None
        return self._lag

    def why_not_alive(self) -> str | None:
        """A restart would not bring a broker back, so waiting for one counts as being alive."""
        if self._progress_at is None:
            return None
        stalled = self._clock() - max(self._progress_at, self._silent_at)
        return f"stuck for {stalled:.0f} s" if stalled > self._stuck_seconds else None

    def why_not_ready(self) -> str | None:
        if self._progress_at is None:
            return "starting, or waiting for a broker"
        if self.lag is None:
            return "the broker does not answer"
        if not self.in_group:
            return "joining the group"
        stalled = self._clock() - self._progress_at
        return f"nothing delivered for {stalled:.0f} s" if stalled > _READY_SECONDS else None
