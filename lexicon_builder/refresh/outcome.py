"""What one refresh did."""

from dataclasses import dataclass
from datetime import datetime

from lexicon_builder.refresh.learning import Findings
from lexicon_builder.refresh.successor import Successor


@dataclass(frozen=True)
class Outcome:
    time: datetime
    parent: str
    successor: Successor
    findings: Findings
    # What became of the posts that were read, and the size of the window with them.
    intake: str
    posts: int
    authors: int

    @property
    def is_new(self) -> bool:
        return self.successor.pack.version != self.parent

    @property
    def verdict(self) -> str:
        if failed := [check for check in self.successor.checks if not check.passed]:
            return "Refused: " + "; ".join(f"{check.name} ({check.detail})" for check in failed)
        return "Passed" if self.is_new else "Passed, with nothing to change"

    @property
    def totals(self) -> str:
        kinds = [change.kind for change in self.findings.changes]
        return ", ".join(f"{kinds.count(one):,} {one}" for one in ("added", "changed", "dropped"))
