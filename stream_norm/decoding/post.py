"""A post as a row of units, with phrases joined."""

from collections.abc import Sequence
from typing import Final, final

from stream_norm.decoding.shapes import shape_of
from stream_norm.decoding.symbols import is_symbol
from stream_norm.decoding.units import Unit, Units
from stream_norm.decoding.words import WordType, WordTypes
from stream_norm.text.tokenizer import split_chunks
from stream_norm.text.tokens import Span, Token

LONGEST_PHRASE: Final = 8


@final
class Post:
    def __init__(self, text: str) -> None:
        self.text = text
        self.units: list[Unit] = []
        self.starts: list[int] = []
        self.is_ambiguous = False
        self._may_have_phrase = False
        self._has_brief = False

    def add_chunks(self, chunks: list[str], position: int, source: Units) -> None:
        leader: WordType | None = None
        for chunk in chunks:
            unit = source.of_chunk(chunk)
            while unit is not None:
                if leader is not None and _may_follow(unit, leader):
                    self._may_have_phrase = True
                if unit.ambiguous:
                    self.is_ambiguous = True
                if unit.brief:
                    self._has_brief = True
                leader = unit.word if unit.starts_phrase else None
                self.units.append(unit)
                self.starts.append(position + unit.offset)
                unit = unit.following
            position += len(chunk) + 1

    def add_text(self, spans: Sequence[Span], source: Units) -> None:
        """Add the whole text. Spans that overlap become one mask."""
        text = self.text
        position = 0
        if spans:
            for start, end, kind in _disjoint(spans, len(text)):
                self.add_chunks(split_chunks(text[position:start]), position, source)
                self.units.append(source.of_token(0, Token(kind, text[start:end])))
                self.starts.append(start)
                position = end
        self.add_chunks(split_chunks(text[position:]), position, source)

    def freeze_symbols(self, source: Units, words: WordTypes) -> None:
        """Take units of measure, acronyms and the like out of the reach of edits."""
        if self._has_brief:
            for number, unit in enumerate(self.units):
                if unit.brief and unit.word is not None and is_symbol(self.units, number, words):
                    self.units[number] = source.of_word(0, unit.text, unit.word, False, unit.shape)

    def join_phrases(self, source: Units, words: WordTypes) -> None:
        """Make one unit of each listed phrase, and of each clitic and the word after it."""
        if not self._may_have_phrase:
            return
        units: list[Unit] = []
        starts: list[int] = []
        first = 0
        while first < len(self.units):
            unit, start, size = self.units[first], self.starts[first], 1
            if unit.starts_phrase:
                word, size = self._phrase_at(first, words)
                if word is not None:
                    last = first + size - 1
                    end = self.starts[last] + len(self.units[last].text)
                    text = self.text[start:end]
                    unit = source.of_word(0, text, word, True, shape_of(text))
                    self.is_ambiguous |= unit.ambiguous
            units.append(unit)
            starts.append(start)
            first += size
        self.units, self.starts = units, starts

    def _phrase_at(self, first: int, words: WordTypes) -> tuple[WordType | None, int]:
        keys: list[str] = []
        end = self.starts[first]
        for number in range(first, min(first + LONGEST_PHRASE, len(self.units))):
            unit, start = self.units[number], self.starts[number]
            if unit.word is None or not unit.editable or (keys and self.text[end:start] != " "):
                break
            keys.append(unit.word.key)
            end = start + len(unit.text)
        for size in range(len(keys), 1, -1):
            phrase = " ".join(keys[:size])
            if words.is_overridden(phrase) or (
                words.is_listed(phrase) and not any(map(words.is_overridden, keys[:size]))
            ):
                return words.get(phrase), size
        if len(keys) > 1 and not any(map(words.is_overridden, keys[:2])):
            word = words.joined(keys[0], keys[1])
            if word is not None:
                return word, 2
        return None, 1


def _may_follow(unit: Unit, leader: WordType) -> bool:
    return unit.word is not None and (not leader.followers or unit.word.key in leader.followers)


def _disjoint(spans: Sequence[Span], length: int) -> list[Span]:
    merged: list[Span] = []
    for span in sorted(spans):
        start, end = max(span.start, 0), min(span.end, length)
        if merged and start < merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(end, merged[-1].end))
        elif start < end:
            merged.append(Span(start, end, span.kind))
    return merged
