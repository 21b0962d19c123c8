"""How often the posts write a letter with the wrong accent."""

from collections import Counter, defaultdict

from lexicon_builder.sources.words import Words
from stream_norm.candidates.channel import slips

_LEAST_ACCENT_RATE = 0.002


def letter_in_place(word: str, at: int) -> str:
    """Some letters are confused only at a word's start or end."""
    return f"{'^' * (at == 0)}{word[at]}{'$' * (at == len(word) - 1)}"


def accent_rates(words: Words) -> dict[str, list[tuple[str, float]]]:
    """For each letter, how often the posts write it with another accent or with none.

    Only non-words show this; the same rates then make real-word errors such as `a` for `à`.
    """
    fold = words.spelling.fold
    meant = {fold(word): word for word in reversed(words.targets)}
    offered: Counter[str] = Counter()
    taken: Counter[tuple[str, str]] = Counter()
    for key, usage in words.raw.items():
        standard = key if key in words.standard else meant.get(fold(key))
        if standard is not None:
            for at in range(len(standard)):
                offered[letter_in_place(standard, at)] += usage.uses
            for slip in slips(standard, key) if standard != key else []:
                if len(slip.standard) == 1 and fold(slip.standard) == fold(slip.noisy):
                    place = (
                        f"{'^' * (slip.before == '^')}{slip.standard}{'$' * (slip.after == '$')}"
                    )
                    taken[place, slip.noisy] += usage.uses
    rates: dict[str, list[tuple[str, float]]] = defaultdict(list)
    for (place, written), count in sorted(taken.items()):
        if (rate := count / (offered[place] + 100)) >= _LEAST_ACCENT_RATE:
            rates[place].append((written, rate))
    return rates
