"""Running totals of a worker, and their line in the log."""

import logging
from dataclasses import dataclass, field

logger = logging.getLogger(__name__)


@dataclass
class Counts:
    """What has been delivered since the worker started, and what has gone wrong."""

    posts: int = 0
    tombstones: int = 0
    skips: int = 0
    dead_letters: int = 0
    missed: int = 0
    rewinds: int = 0
    _last_report: str = field(default="", repr=False)

    def add(self, written: "Counts") -> None:
        self.posts += written.posts
        self.tombstones += written.tombstones
        self.skips += written.skips
        self.dead_letters += written.dead_letters

    def add_missed(self, count: int) -> None:
        self.missed += count

    def report(self) -> None:
        """Log the totals, if they have changed."""
        line = (
            f"posts={self.posts} tombstones={self.tombstones} "
            f"skips={self.skips} dead_letters={self.dead_letters}"
        )
        if line != self._last_report:
            logger.info("Totals: %s", line)
            self._last_report = line
