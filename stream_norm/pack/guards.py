"""Guards: edits that are never made, however likely they are."""

from dataclasses import dataclass, field

from stream_norm.pack.spelling import Spelling


@dataclass(frozen=True)
class GuardLists:
    never: list[str] = field(default_factory=list)
    keep: list[str] = field(default_factory=list)
    negations: list[str] = field(default_factory=list)
    # Abbreviations that the gold keeps, but that hide a negation from whoever reads the output.
    expand: dict[str, str] = field(default_factory=dict)
    # The default least confidence. Without guards, an edit need only be more likely right than not.
    min_confidence: float = 0.5


class Guards:
    def __init__(self, lists: GuardLists, spelling: Spelling) -> None:
        self.keep = frozenset(lists.keep)
        self.expand = lists.expand
        self._never = frozenset(lists.never)
        self.negations = frozenset(lists.negations)
        self._spelling = spelling

    def allow(self, key: str, replacement: str) -> bool:
        if key in self.keep:
            return False
        words = self._spelling.symbols(replacement).split()
        if not self._never.isdisjoint(words):
            return False
        return key not in self.negations or not self.negations.isdisjoint(words)
