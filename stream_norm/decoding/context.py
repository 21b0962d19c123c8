"""The HMM of a post: its ambiguous words as slots, with emissions shifted by the facts."""

from stream_norm.decoding.facts import PostFacts
from stream_norm.decoding.units import Unit
from stream_norm.decoding.viterbi import Slot, decode
from stream_norm.decoding.words import WordTypes
from stream_norm.pack.language_model import END, START


def symbols_of(units: list[Unit]) -> list[str]:
    """The post as the language model sees it; unit `n` is at position `n + 1`."""
    symbols = [START]
    for unit in units:
        symbols.append(unit.symbols)
    symbols.append(END)
    return symbols


def neighbour_cues(symbols: list[str], position: int) -> list[str]:
    return [f"<{symbols[position - 1]}", f">{symbols[position + 1]}"]


def posteriors(units: list[Unit], ambiguous: list[int], words: WordTypes) -> list[list[float]]:
    """The probability of each reading of each of the units numbered in `ambiguous`."""
    symbols = symbols_of(units)
    facts = PostFacts(units)
    slots: list[Slot] = []
    for number in ambiguous:
        word = units[number].word
        assert word is not None
        shift = 0.0
        for fact in facts.about(number):
            shift += words.fact_weights[fact]
        states: list[str] = []
        emissions: list[float] = []
        for reading in word.readings:
            emission = reading.emission + shift if states else reading.emission
            if reading.cues:
                for cue in neighbour_cues(symbols, number + 1):
                    emission += reading.cues.get(cue, 0.0)
            states.append(reading.symbols)
            emissions.append(emission)
        slots.append(Slot(number + 1, states, emissions))
    return decode(symbols, slots, words.model, words.model_weight)
