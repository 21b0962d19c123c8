"""The entries that a refresh or a user's corrections add, change and drop."""

from dataclasses import dataclass, field
from typing import Final, NamedTuple

from lexicon_builder.refresh.uses import Uses
from stream_norm.pack.lexicon import Candidate, Lexicon, make_lexicon

# The method of a learned entry. It also tells a later refresh which entries it may drop.
METHOD: Final = "refresh"
# Each entry that corrections have shaped has a candidate with this method. No refresh touches it.
TAUGHT: Final = "adapt"
# Just short of settled, so that the context of each use still has a say.
_PROBABILITY: Final = 0.97


@dataclass(frozen=True)
class Change:
    """`before` is None for an entry that is added, and `after` for one that is dropped.

    A word that is to stay has itself as `after`.
    """

    noisy: str
    before: str | None
    after: str | None
    uses: Uses
    evidence: str

    @property
    def kind(self) -> str:
        if self.after is None:
            return "dropped"
        return "left" if self.after == self.noisy else "changed" if self.before else "added"


class Refusal(NamedTuple):
    noisy: str
    standard: str
    uses: Uses
    reason: str


@dataclass
class Findings:
    changes: list[Change] = field(default_factory=list)
    refusals: list[Refusal] = field(default_factory=list)


def changed_lexicon(lexicon: Lexicon, changes: list[Change]) -> Lexicon:
    learned = {
        one.noisy: [Candidate(one.after, _PROBABILITY, METHOD)] if one.after else []
        for one in changes
    }
    return with_entries(lexicon, learned)


def with_entries(lexicon: Lexicon, entries: dict[str, list[Candidate]]) -> Lexicon:
    """An empty entry drops its word."""
    kept = [line for key, line in lexicon.entries.items() if key not in entries]
    return Lexicon([*kept, *make_lexicon(entries).entries.values()])
