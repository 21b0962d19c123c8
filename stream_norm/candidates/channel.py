"""The noisy channel: what it costs to write a standard word in a given noisy way."""

from typing import Final, final

from rapidfuzz.distance import OSA, Levenshtein

from stream_norm.pack.spelling import Spelling, shorten_runs

# How many ways there are to make a slip of each class at one letter.
SLIP_CLASSES: Final = {
    "accent": 1,
    "doubling": 1,
    "undoubling": 1,
    "swap": 1,
    "separator": 1,
    "dropped vowel": 1,
    "dropped letter": 1,
    "adjacent insertion": 5,
    "insertion": 25,
    "adjacent key": 5,
    "other vowel": 5,
    "other letter": 25,
}


@final
class Slip:
    """One stretch in which two spellings differ, with the standard letters on either side."""

    def __init__(self, before: str, standard: str, noisy: str, after: str) -> None:
        self.before = before
        self.standard = standard
        self.noisy = noisy
        self.after = after

    def patterns(self) -> list[str]:
        """Its names in the table of costs: alone, and with the letter before it or word end."""
        before, standard, noisy = self.before, self.standard, self.noisy
        end = "$" if self.after == "$" else ""
        return [f"{standard}>{noisy}", f"{before}{standard}{end}>{before}{noisy}{end}"]


def slips(standard: str, noisy: str) -> list[Slip]:
    standard, noisy = f"^{standard}$", f"^{shorten_runs(noisy)}$"
    blocks = Levenshtein.editops(standard, noisy).as_matching_blocks()
    if len(standard) == len(noisy) and len(blocks) > 3 and OSA.distance(standard, noisy) == 1:
        at = blocks[0].size
        return [Slip(standard[at - 1], standard[at : at + 2], noisy[at : at + 2], standard[at + 2])]
    found: list[Slip] = []
    left = right = 0
    for block in blocks:
        start: int = block.a
        noisy_start: int = block.b
        if 0 < start < len(standard) and left > 0:
            found.append(
                Slip(
                    standard[left - 1],
                    standard[left:start],
                    noisy[right:noisy_start],
                    standard[start],
                )
            )
        left, right = start + block.size, noisy_start + block.size
    return found


def slip_classes(slip: Slip, spelling: Spelling) -> list[str]:
    """The class of each letter of a slip."""
    before, standard, noisy, after = slip.before, slip.standard, slip.noisy, slip.after
    if len(standard) == 2 and standard == noisy[::-1]:
        return ["swap"]
    classes: list[str] = []
    for at in range(max(len(standard), len(noisy))):
        meant, written = standard[at : at + 1], noisy[at : at + 1]
        if meant and written:
            classes.append(_substitution_class(meant, written, spelling))
        elif (meant or written) in " '-":
            classes.append("separator")
        elif (meant or written) in (before, after):
            classes.append("undoubling" if meant else "doubling")
        elif meant:
            classes.append("dropped vowel" if spelling.vowels.occur_in(meant) else "dropped letter")
        elif spelling.adjacent_keys.isdisjoint((before + written, written + after)):
            classes.append("insertion")
        else:
            classes.append("adjacent insertion")
    return classes


def _substitution_class(meant: str, written: str, spelling: Spelling) -> str:
    if spelling.fold(meant) == spelling.fold(written):
        return "accent"
    if meant + written in spelling.adjacent_keys:
        return "adjacent key"
    if spelling.vowels.make_up(meant + written):
        return "other vowel"
    return "other letter"


def channel_cost(standard: str, noisy: str, costs: dict[str, float], spelling: Spelling) -> float:
    """-log10 of the chance that a writer who misspells `standard` writes `noisy`."""
    total = 0.0
    for slip in slips(standard, noisy):
        cost = 0.0
        for name in slip_classes(slip, spelling):
            cost += costs[name]
        for pattern in slip.patterns():
            cost = min(cost, costs.get(pattern, cost))
        total += cost
    return total
