"""The entries that a refresh adds, changes and drops."""

from dataclasses import dataclass
from typing import Final

from lexicon_builder.refresh.uses import Uses
from stream_norm.pack.lexicon import Candidate, Lexicon, make_lexicon

# The method of a learned entry. It also tells a later refresh which entries it may drop.
METHOD: Final = "refresh"
# Just short of settled, so that the context of each use still has a say.
_PROBABILITY: Final = 0.97


@dataclass(frozen=True)
class Change:
    """`before` is None for an entry that is added, and `after` for one that is dropped."""

    noisy: str
    before: str | None
    after: str | None
    uses: Uses
    evidence: str

    @property
    def kind(self) -> str:
        return "dropped" if self.after is None else "added" if self.before is None else "changed"


def changed_lexicon(lexicon: Lexicon, changes: list[Change]) -> Lexicon:
    keys = {change.noisy for change in changes}
    kept = [line for key, line in lexicon.entries.items() if key not in keys]
    learned = {c.noisy: [Candidate(c.after, _PROBABILITY, METHOD)] for c in changes if c.after}
    return Lexicon([*kept, *make_lexicon(learned).entries.values()])
