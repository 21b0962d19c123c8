"""Guards: edits that are never made, however likely they are."""

from collections.abc import Callable
from typing import Final, final

from stream_norm.pack.parameters import GuardLists
from stream_norm.pack.spelling import Spelling
from stream_norm.words.readings import CONFUSED


@final
class Proposal:
    """A change to the word `key`. `words` are those of its result."""

    def __init__(self, key: str, is_standard: bool, words: list[str], method: str) -> None:
        self.key = key
        self.is_standard = is_standard
        self.words = words
        self.method = method


@final
class Guards:
    def __init__(self, lists: GuardLists, spelling: Spelling, enabled: bool = True) -> None:
        lists = lists if enabled else GuardLists()
        self.keep = frozenset(lists.keep)
        self.never = frozenset(lists.never)
        self.negations = frozenset(lists.negations)
        self.min_confidence = lists.min_confidence
        self._spelling = spelling
        self._guards = list(GUARDS.items()) if enabled else []

    def refusal(self, key: str, text: str, method: str = "", is_standard: bool = False) -> str:
        """Why `key` may not become `text`; empty if it may."""
        proposal = Proposal(key, is_standard, self._spelling.symbols(text).split(), method)
        for reason, refuses in self._guards:
            if refuses(proposal, self):
                return reason
        return ""


def _changes_kept_word(proposal: Proposal, guards: Guards) -> bool:
    return proposal.key in guards.keep


def _produces_banned_word(proposal: Proposal, guards: Guards) -> bool:
    if guards.never.isdisjoint(proposal.words) or proposal.method == "case":
        return False
    spelled_out = proposal.key.replace("'", " ").split()
    return not guards.never.intersection(proposal.words).issubset(spelled_out)


def _drops_negation(proposal: Proposal, guards: Guards) -> bool:
    """Unless its neighbours show it to be a homophone: `i don't no`."""
    if proposal.key not in guards.negations or proposal.method == CONFUSED:
        return False
    return guards.negations.isdisjoint(proposal.words)


def _rewrites_correct_word(proposal: Proposal, _: Guards) -> bool:
    """No general rule may turn one correct word into another: `noting` is not `nothing`."""
    return proposal.is_standard and proposal.method == "rewrite"


# Each guard, under the reason that it gives.
GUARDS: Final[dict[str, Callable[[Proposal, Guards], bool]]] = {
    "a regional or platform word": _changes_kept_word,
    "a slur or an obscenity": _produces_banned_word,
    "a lost negation": _drops_negation,
    "a correct word": _rewrites_correct_word,
}
