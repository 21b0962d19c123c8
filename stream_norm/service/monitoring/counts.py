"""Running totals of a worker, and their line in the log."""

import logging
from dataclasses import dataclass, field

# Fewer, after some good posts, are a bad patch of a quiet stream.
_DEAD_IN_A_ROW = 10

logger = logging.getLogger(__name__)


@dataclass
class Counts:
    """What has been delivered since the worker started, and what has gone wrong."""

    posts: int = 0
    tombstones: int = 0
    skips: int = 0
    dead_letters: int = 0
    # That of the latest dead letter, and how many there have been since the latest post.
    last_cause: str = ""
    dead_in_a_row: int = 0
    missed: int = 0
    rewinds: int = 0
    _last_report: str = field(default="", repr=False)

    def add(self, written: "Counts") -> None:
        self.posts += written.posts
        self.tombstones += written.tombstones
        self.skips += written.skips
        self.dead_letters += written.dead_letters
        self.last_cause = written.last_cause or self.last_cause
        self.dead_in_a_row = 0 if written.posts else self.dead_in_a_row + written.dead_letters

    @property
    def is_all_dead(self) -> bool:
        return self.dead_in_a_row >= (_DEAD_IN_A_ROW if self.posts else 1)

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
