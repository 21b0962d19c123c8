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
        top = max(scores)
        symbols[slot.position] = slot.states[scores.index(top)]
        odds = [exp(score - top) for score in scores]
        total = sum(odds)
        posteriors.append([odd / total for odd in odds])
    return posteriors


@final
class _Path:
    def __init__(self, score: float, older: str, last: str, previous: "_Path | None") -> None:
        self.score = score
        self.older = older
        self.last = last
        self.previous = previous


def _follow_best_path(
    symbols: list[str], stretch: list[Slot], model: LanguageModel, weight: float
) -> None:
    start = stretch[0].position
    end = min(stretch[-1].position + REACH, len(symbols) - 1)
    slot_at = {slot.position: slot for slot in stretch}
    paths = [_Path(0.0, symbols[start - 2] if start > 1 else "", symbols[start - 1], None)]
    for position in range(start, end + 1):
        slot = slot_at.get(position) or Slot(position, [symbols[position]], [0.0])
        best: dict[str, _Path] = {}
        for path in paths:
            history = f"{path.older} {path.last}"
            so_far = path.score - weight * model.score(history)
            for number, state in enumerate(slot.states):
                score = so_far + weight * model.score(f"{history} {state}") + slot.emissions[number]
                ending = f"{path.last}\t{state}"
                rival = best.get(ending)
                if rival is None or score > rival.score:
                    best[ending] = _Path(score, path.last, state, path)
        paths = list(best.values())
    step = max(paths, key=lambda path: path.score)
    for position in range(end, start - 1, -1):
        symbols[position] = step.last
        assert step.previous is not None
        step = step.previous
