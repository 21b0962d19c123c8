"""The HMM of a post: its ambiguous words as slots, with emissions shifted by the facts."""

from typing import final

from mypy_extensions import i64

from stream_norm.decoding.facts import PostFacts, fact_weights
from stream_norm.decoding.viterbi import REACH, Slot, decode
from stream_norm.pack.language_model import END, START
from stream_norm.reading.post import Post
from stream_norm.words.word_types import WordTypes


def ambiguous_units(post: Post) -> list[int]:
    return [number for number in range(len(post.units)) if post.units[number].ambiguous]


def symbols_near(post: Post, numbers: list[int]) -> list[str]:
    """The post as the language model sees it from these units; unit `n` is at position `n + 1`."""
    count: i64 = len(post.units)
    symbols = [""] * (count + 2)
    symbols[0], symbols[count + 1] = START, END
    near: i64 = 0
    for number in numbers:
        near = max(near, i64(number) - REACH)
        while near < count and near <= number + REACH:
            symbols[near + 1] = post.symbols_at(near)
            near += 1
    return symbols


def neighbour_cues(symbols: list[str], position: int) -> list[str]:
    return [f"<{symbols[position - 1]}", f">{symbols[position + 1]}"]


@final
class Decoder:
    def __init__(self, words: WordTypes) -> None:
        self._words = words
        self._fact_weights = fact_weights(words.pack)

    def posteriors(self, post: Post, ambiguous: list[int]) -> list[list[float]]:
        """The probability of each reading of each of the units numbered in `ambiguous`."""
        words = self._words
        symbols = symbols_near(post, ambiguous)
        facts = PostFacts(post)
        slots: list[Slot] = []
        for number in ambiguous:
            word = post.units[number].word
            assert word is not None
            shift = 0.0
            for fact in facts.about(number):
                shift += self._fact_weights[fact]
            states: list[str] = []
            emissions: list[float] = []
            for reading in words.weighed_readings(word):
                emission = reading.emission + shift if states else reading.emission
                if reading.cues:
                    for cue in neighbour_cues(symbols, number + 1):
                        emission += reading.cues.get(cue, 0.0)
                states.append(reading.symbols)
                emissions.append(emission)
            slots.append(Slot(number + 1, states, emissions))
        return decode(symbols, slots, words.model, words.model_weight)
