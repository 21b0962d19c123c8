"""What one refresh or adaptation did."""

from dataclasses import dataclass
from datetime import datetime

from lexicon_builder.refresh.changes import Findings
from lexicon_builder.refresh.successor import Successor
from lexicon_builder.refresh.unknown import Unknown

KINDS = {"added": "added", "changed": "changed", "left": "to stay", "dropped": "dropped"}


@dataclass(frozen=True)
class Outcome:
    title: str
    time: datetime
    parent: str
    successor: Successor
    findings: Findings
    unknown: list[Unknown]
    # What it was made from, as rows for the report.
    facts: dict[str, str]

    @property
    def is_new(self) -> bool:
        return self.successor.pack.version != self.parent

    @property
    def verdict(self) -> str:
        if failed := [check for check in self.successor.trial.checks if not check.passed]:
            return "Refused: " + "; ".join(f"{check.name} ({check.detail})" for check in failed)
        return "Passed" if self.is_new else "Passed, with nothing to change"

    @property
    def totals(self) -> str:
        kinds = [change.kind for change in self.findings.changes]
        return ", ".join(f"{kinds.count(kind):,} {name}" for kind, name in KINDS.items())

    @property
    def effect(self) -> str:
        trial = self.successor.trial
        count = sum(effect.count for effect in trial.effects)
        return f"{count:,} words get another result in {trial.posts:,} posts"
