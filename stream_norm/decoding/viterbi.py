"""The best path through the ambiguous stretches of a post, under a trigram model."""

from math import exp
from typing import Final, final

from stream_norm.pack.language_model import LanguageModel

# A trigram model sees this many symbols to either side.
REACH: Final = 2


@final
class Slot:
    """An ambiguous position, with the symbols and the log emission of each of its states."""

    def __init__(self, position: int, states: list[str], emissions: list[float]) -> None:
        self.position = position
        self.states = states
        self.emissions = emissions


def best_of(scores: list[float]) -> int:
    best = 0
    for number in range(1, len(scores)):
        if scores[number] > scores[best]:
            best = number
    return best


def window_scores(
    symbols: list[str], position: int, states: list[str], model: LanguageModel
) -> list[float]:
    """The log10 probability of the symbols around a position, with each state put in."""
    before = " ".join(symbols[max(position - REACH, 0) : position])
    after = " ".join(symbols[position + 1 : position + 1 + REACH])
    return [model.score(f"{before} {state} {after}") for state in states]


def decode(
    symbols: list[str], slots: list[Slot], model: LanguageModel, weight: float
) -> list[list[float]]:
    """The probability of each state of each slot, given the best path through the others.

    `symbols` runs from the start symbol to the end symbol, and is left holding the best path.
    """
    first = 0
    for last in range(len(slots)):
        if last + 1 == len(slots) or slots[last + 1].position - slots[last].position > REACH:
            # A slot on its own is decided by its posterior, below.
            if last > first:
                _follow_best_path(symbols, slots[first : last + 1], model, weight)
            first = last + 1
    posteriors: list[list[float]] = []
    for slot in slots:
        scores = window_scores(symbols, slot.position, slot.states, model)
        for state in range(len(scores)):
            scores[state] = weight * scores[state] + slot.emissions[state]
        best = best_of(scores)
        symbols[slot.position] = slot.states[best]
        odds = [exp(score - scores[best]) for score in scores]
        total = sum(odds)
        posteriors.append([odd / total for odd in odds])
    return posteriors


@final
class _Path:
    """A choice of states up to some slot. `ending` is all that later symbols depend on."""

    def __init__(
        self, score: float, state: str, last: str, ending: str, previous: "_Path | None"
    ) -> None:
        self.score = score
        self.state = state
        self.last = last
        self.ending = ending
        self.previous = previous


def _follow_best_path(
    symbols: list[str], stretch: list[Slot], model: LanguageModel, weight: float
) -> None:
    """Each step takes a slot and the fixed symbols after it."""
    start = stretch[0].position
    before = " ".join(symbols[max(start - REACH, 0) : start])
    paths = [_Path(0.0, "", symbols[start - 1], before, None)]
    for number, slot in enumerate(stretch):
        is_last = number + 1 == len(stretch)
        end = slot.position + 1 + REACH if is_last else stretch[number + 1].position
        after = " ".join(symbols[slot.position + 1 : end])
        best: dict[str, _Path] = {}
        for path in paths:
            so_far = path.score - weight * model.score(path.ending) if number else 0.0
            for state, emission in zip(slot.states, slot.emissions, strict=True):
                score = so_far + weight * model.score(f"{path.ending} {state} {after}") + emission
                ending = f"{state} {after}" if after else f"{path.last} {state}"
                rival = best.get(ending)
                if rival is None or score > rival.score:
                    best[ending] = _Path(score, state, after or state, ending, path)
        paths = list(best.values())
    step: _Path | None = paths[best_of([path.score for path in paths])]
    for slot in reversed(stretch):
        assert step is not None
        symbols[slot.position] = step.state
        step = step.previous
