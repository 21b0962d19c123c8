"""From a post to its edits."""

from collections.abc import Mapping, Sequence
from typing import final

from stream_norm.decoding.casing import case_cells, recased
from stream_norm.decoding.context import posteriors
from stream_norm.decoding.post import Post
from stream_norm.decoding.shapes import UPPER
from stream_norm.decoding.units import Unit, Units
from stream_norm.decoding.words import WordTypes
from stream_norm.pack.pack import Pack
from stream_norm.text.edits import Edit, Result, apply_edits, new_edit, new_result
from stream_norm.text.masks import Masks
from stream_norm.text.tokens import WORD, Span


@final
class Editor:
    def __init__(
        self,
        pack: Pack | None,
        masks: Masks,
        guards: bool,
        overrides: Mapping[str, str],
        min_confidence: float,
        romanize: bool,
    ) -> None:
        self.words = None if pack is None else WordTypes(pack, guards, overrides)
        self._units = Units(self.words, masks, min_confidence, romanize)
        self._min_confidence = min_confidence
        # For each cell, the shape to restore and its probability in per cent.
        self._casing = b"" if pack is None else pack.casing.tobytes()

    def read_text(self, text: str, spans: Sequence[Span]) -> Post:
        post = Post(text)
        post.add_text(spans, self._units)
        return self._joined(post)

    def read_tokens(self, tokens: list[str]) -> Post:
        post = Post(" ".join(tokens))
        post.add_chunks(tokens, 0, self._units)
        return self._joined(post)

    def _joined(self, post: Post) -> Post:
        if self.words is not None:
            post.freeze_symbols(self._units, self.words)
            post.join_phrases(self._units, self.words)
        return post

    def normalize(self, text: str, spans: Sequence[Span]) -> Result:
        edits = self.edits(self.read_text(text, spans))
        return new_result((apply_edits(text, edits) if edits else text, edits))

    def edits(self, post: Post) -> list[Edit]:
        placed: list[Edit] = []
        decided = self._decided(post.units) if post.is_ambiguous or self._casing else None
        for number, unit in enumerate(post.units):
            edit = unit.edit if decided is None else decided[number]
            if edit is not None:
                start = post.starts[number]
                _, size, kind, original, to, method, confidence, polarity = edit
                end = start + size
                # `etc` may become `etc.`, but `etc.` must not become `etc..`.
                if kind == WORD and to.endswith(".") and post.text.startswith(".", end):
                    to = to[:-1]
                    if to == original:
                        continue
                placed.append(
                    new_edit((start, end, kind, original, to, method, confidence, polarity))
                )
        return placed

    def _decided(self, units: list[Unit]) -> list[Edit | None]:
        """The edit of each unit in its context, with offsets that start at 0."""
        edits: list[Edit | None] = []
        ambiguous: list[int] = []
        for unit in units:
            if unit.ambiguous:
                ambiguous.append(len(edits))
            edits.append(unit.edit)
        words = self.words
        if words is not None:
            if ambiguous:
                for slot, posterior in enumerate(posteriors(units, ambiguous, words)):
                    edits[ambiguous[slot]] = self._choose(units, ambiguous[slot], posterior)
            if self._casing:
                self._restore_case(units, edits, words)
        return edits

    def _choose(self, units: list[Unit], number: int, posterior: list[float]) -> Edit | None:
        confidence = max(posterior)
        choice = posterior.index(confidence)
        unit = units[number]
        if choice == 0 or unit.word is None:
            return None
        shape = unit.shape
        # `U` and `2` have no case of their own to follow in `LOVE U 2`.
        if len(unit.text) == 1 and not unit.text.islower():
            near = [one for one in units[max(number - 2, 0) : number + 3] if one.word is not None]
            longer = [one.shape for one in near if len(one.text) > 1]
            if longer and all(other == UPPER for other in longer):
                shape = UPPER
        return self._units.word_edit(unit.text, shape, unit.word.readings[choice], confidence)

    def _restore_case(self, units: list[Unit], edits: list[Edit | None], words: WordTypes) -> None:
        for number, cell in enumerate(case_cells(units, edits, words.pack.vocabulary)):
            if cell >= 0 and self._casing[2 * cell + 1]:
                unit = units[number]
                confidence = self._casing[2 * cell + 1] / 100
                if confidence >= self._min_confidence and not _is_kept(unit, words):
                    shape = self._casing[2 * cell]
                    edits[number] = recased(unit, edits[number], shape, confidence)


def _is_kept(unit: Unit, words: WordTypes) -> bool:
    word = unit.word
    return word is None or word.key in words.guards.keep or words.is_overridden(word.key)
