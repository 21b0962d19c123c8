"""Fitting the noisy channel: edit costs, rewrite rules and aliases, from pairs of words."""

from collections import Counter
from math import log10

from lexicon_builder.sources.labels import Labels, changes
from stream_norm.candidates.channel import SLIP_CLASSES, Slip, slip_classes, slips
from stream_norm.pack.parameters import Noise
from stream_norm.pack.spelling import Spelling, squeeze

# Pairs with more slips are abbreviations or replacements, which teach nothing about other words.
_MOST_SLIPS, _LONGEST_SLIP = 2, 3
# A pattern needs this many pairs; its rate is shrunk as if it had had some more chances.
_LEAST_PAIRS, _EXTRA_CHANCES = 3, 10
_LEARNED_REWRITES = 40
_LEAST_SHARE, _ALIAS_SHARE = 0.2, 0.8


def fit_noise(
    labelled: list[Labels], written_rewrites: list[tuple[str, str]], spelling: Spelling
) -> Noise:
    """Where several of `labelled` give an alias, the last one wins."""
    found = [change for labels in labelled for change in changes(labels)]
    pairs = {(noisy, text) for noisy, text, share in found if share >= _LEAST_SHARE}
    classes: Counter[str] = Counter()
    patterns: Counter[str] = Counter()
    rules: Counter[tuple[str, str]] = Counter()
    chances: Counter[str] = Counter()
    for noisy, standard in sorted(pairs):
        made = slips(standard, noisy)
        if len(made) > _MOST_SLIPS or any(
            len(s.standard + s.noisy) > _LONGEST_SLIP + 1 for s in made
        ):
            continue
        marked = f"^{standard}$"
        for size in range(_LONGEST_SLIP + 3):
            chances.update([marked[at : at + size] for at in range(len(marked) - size + 1)])
        for slip in made:
            kinds = slip_classes(slip, spelling)
            classes.update(kinds)
            patterns.update(slip.patterns())
            spaced = " " in slip.standard + slip.noisy
            if not ({"doubling", "swap"} & set(kinds) or spaced or slip.noisy.isdigit()):
                rules[_rule(slip)] += 1
    letters = chances[""] + 1_000
    costs = {name: -log10((classes[name] + 1) / letters / n) for name, n in SLIP_CLASSES.items()}
    for pattern, count in patterns.items():
        if count >= _LEAST_PAIRS:
            offered = chances[pattern.partition(">")[0]] + _EXTRA_CHANCES
            costs[pattern] = max(-log10(count / offered), 0.0)
    learned = [
        rule for rule, count in rules.most_common(_LEARNED_REWRITES) if count >= _LEAST_PAIRS
    ]
    aliases = {
        squeeze(spelling.fold(noisy)): text
        for noisy, text, share in found
        if share >= _ALIAS_SHARE and squeeze(noisy) != squeeze(text)
    }
    rewrites = [list(rule) for rule in dict.fromkeys(written_rewrites + learned)]
    return Noise({name: round(cost, 2) for name, cost in costs.items()}, rewrites, aliases)


def _rule(slip: Slip) -> tuple[str, str]:
    """A slip read backwards. Missing letters are anchored to the letter before them."""
    start = slip.before if slip.before == "^" or not slip.noisy else ""
    end = "$" if slip.after == "$" else ""
    return start + slip.noisy + end, start + slip.standard + end
