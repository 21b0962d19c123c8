"""A post as a row of units."""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from stream_norm.pack.contrasts import look_of
from stream_norm.pack.language_model import END, START
from stream_norm.pack.spelling import plain_form, word_key
from stream_norm.reading.unit import Link, Unit
from stream_norm.text.shapes import LOWER
from stream_norm.words.readings import WordType

_START_LOOK: Final = look_of(START, 0, len(START), 0)
_END_LOOK: Final = look_of(END, 0, len(END), 0)


@final
class Post:
    """Unit `n` is `text[starts[n]:ends[n]]`."""

    def __init__(self, text: str) -> None:
        self.text = text
        room: i64 = len(text) // 4 + 4
        self.units = vec[Unit](capacity=room)
        self.starts = vec[i64](capacity=room)
        self.ends = vec[i64](capacity=room)
        self.is_ambiguous = False
        self.may_have_phrase = False
        self.has_foreign = False
        self._leader: WordType | None = None

    def add(self, unit: Unit, start: i64, end: i64) -> None:
        self.units = append(self.units, unit)
        self.starts = append(self.starts, start)
        self.ends = append(self.ends, end)
        leader = self._leader
        if leader is not None and unit.is_word:
            followers = leader.followers
            if not followers or self.key_at(len(self.units) - 1) in followers:
                self.may_have_phrase = True
        self._leader = unit.word if unit.starts_phrase else None
        self.is_ambiguous |= unit.ambiguous | unit.confusable
        self.has_foreign |= unit.foreign

    def add_chunk(self, chunk: Unit | Link, start: i64, end: i64) -> None:
        if isinstance(chunk, Unit):
            self.add(chunk, start, end)
            return
        link: Link | None = chunk
        while link is not None and link.size:
            self.add(link.unit, start + link.start, start + link.start + link.size)
            link = link.following

    def text_at(self, number: i64) -> str:
        """Empty before the first unit and after the last."""
        if 0 <= number < len(self.units):
            return self.text[self.starts[number] : self.ends[number]]
        return ""

    def unit_from(self, offset: i64, near: i64) -> i64:
        """The number of the first unit that ends after `offset`, sought from unit `near`."""
        while near > 0 and self.ends[near - 1] > offset:
            near -= 1
        while near < len(self.units) and self.ends[near] <= offset:
            near += 1
        return near

    def length_at(self, number: i64) -> i64:
        return self.ends[number] - self.starts[number]

    def symbols_at(self, number: i64) -> str:
        return self.units[number].symbols or word_key(self.text_at(number))

    def look_at(self, number: i64, first: bool) -> i64:
        """What a contrast sees of the unit's first or last symbol."""
        if not 0 <= number < len(self.units):
            return _START_LOOK if number < 0 else _END_LOOK
        unit = self.units[number]
        if unit.last_look:
            return unit.first_look if first else unit.last_look
        if unit.shape == LOWER and not unit.marked:
            return look_of(self.text, self.starts[number], self.ends[number], unit.traits)
        key = word_key(self.text_at(number))
        return look_of(key, 0, len(key), unit.traits)

    def key_at(self, number: i64) -> str:
        word = self.units[number].word
        return self.symbols_at(number) if word is None else word.key

    def shapes_near(self, number: i64) -> list[int]:
        """The shapes of the words of several letters within two units of this one."""
        return [
            self.units[near].shape
            for near in range(max(number - 2, 0), min(number + 3, len(self.units)))
            if near != number and self.units[near].is_word and self.length_at(near) > 1
        ]

    def written_symbols(self) -> list[str]:
        """The post as a language model is trained on it, but with each word in its own case."""
        return [
            plain_form(self.text_at(number))
            if self.units[number].is_word
            else self.symbols_at(number)
            for number in range(len(self.units))
        ]
