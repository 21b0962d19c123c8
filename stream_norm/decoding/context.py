"""The HMM of a post: its ambiguous words as slots, with emissions shifted by the facts."""

from math import log
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from stream_norm.decoding.facts import A_SLIP, PostFacts, fact_weights, foreign_company, may_be_name
from stream_norm.decoding.viterbi import REACH, Slot, decode
from stream_norm.pack.contrasts import ANY_NAME, OFFSETS, cues_of
from stream_norm.pack.language_model import END, START
from stream_norm.reading.post import Post
from stream_norm.words.readings import Reading, WordType
from stream_norm.words.word_types import WordTypes

# The log odds, by prior and contrast alone, under which the rest of the evidence seldom prevails.
_DOUBT: Final = -3.5
_OFFSETS: Final = vec[i64](OFFSETS)
BEFORE_NAME: Final = f">{ANY_NAME}"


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


def neighbour_cues(post: Post, symbols: list[str], number: int) -> list[str]:
    cues = [f"<{symbols[number]}", f">{symbols[number + 2]}"]
    if number + 1 < len(post.units) and may_be_name(post.units[number + 1]):
        cues.append(BEFORE_NAME)
    return cues


def contrast_cues(post: Post, number: i64) -> vec[i64]:
    return cues_of(vec[i64]([post.look_at(number + offset, offset > 0) for offset in _OFFSETS]))


def contrast_evidence(post: Post, number: i64, readings: list[Reading]) -> list[float]:
    """What the neighbours say for each reading; empty if no contrast knows the readings."""
    for reading in readings:
        if reading.contrast is not None:
            cues = contrast_cues(post, number)
            return [
                0.0 if one.contrast is None else one.contrast.evidence(cues) for one in readings
            ]
    return []


@final
class Decoder:
    def __init__(self, words: WordTypes) -> None:
        self._words = words
        self._fact_weights = fact_weights(words.pack)
        self._tells_slips = A_SLIP in words.pack.context.facts
        self._contrast_weight = words.pack.context.contrast
        self._model_weight = words.pack.context.language_model

    def open_units(self, post: Post) -> list[int]:
        """The numbers of the units whose reading depends on this post."""
        numbers: list[int] = []
        for number in range(i64(len(post.units))):
            unit = post.units[number]
            word = unit.word
            if word is None:
                continue
            if unit.confusable:
                is_open = self._is_doubted(post, number, word)
            elif post.has_foreign and unit.edit is not None and unit.edit.method != "override":
                is_open = unit.editable and foreign_company(post, number) > 0
            else:
                is_open = unit.ambiguous
            if is_open:
                numbers.append(number)
        return numbers

    def _is_doubted(self, post: Post, number: i64, word: WordType) -> bool:
        """Nearly every use is cleared here, for far less than the language model would cost."""
        cues = contrast_cues(post, number)
        for reading in self._words.weighed_readings(word):
            contrast = reading.contrast
            if contrast is not None and log(reading.probability) + contrast.evidence(cues) > _DOUBT:
                return True
        return False

    def posteriors(self, post: Post, numbers: list[int]) -> list[list[float]]:
        """The probability of each reading of each of these units."""
        words = self._words
        symbols = symbols_near(post, numbers)
        facts = PostFacts(post, words.vocabulary)
        slots: list[Slot] = []
        for number in numbers:
            word = post.units[number].word
            assert word is not None
            shift = 0.0
            for fact in facts.about(number, self._tells_slips):
                shift += self._fact_weights[fact]
            readings = words.weighed_readings(word)
            evidence = contrast_evidence(post, number, readings)
            states: list[str] = []
            emissions: list[float] = []
            for reading in readings:
                emission = reading.emission + shift if states else reading.emission
                if evidence:
                    emission += self._contrast_weight * evidence[len(states)]
                if reading.cues:
                    for cue in neighbour_cues(post, symbols, number):
                        emission += reading.cues.get(cue, 0.0)
                states.append(reading.symbols)
                emissions.append(emission)
            slots.append(Slot(number + 1, states, emissions))
        return decode(symbols, slots, words.model, self._model_weight)
