"""From a post to its edits."""

from collections.abc import Sequence
from typing import final

from mypy_extensions import i64

from stream_norm.decoding.context import Decoder
from stream_norm.decoding.viterbi import best_of
from stream_norm.editing.casing import case_cells, case_table, recased
from stream_norm.editing.names import NameEditor
from stream_norm.names.name_list import NameList
from stream_norm.reading.overrides import OverrideMarker
from stream_norm.reading.phrases import with_phrases
from stream_norm.reading.post import Post
from stream_norm.reading.reader import Reader
from stream_norm.reading.unit_maker import UnitMaker
from stream_norm.text.categories import CASE
from stream_norm.text.edits import Edit, Result, apply_edits, new_edit, new_result
from stream_norm.text.masks import Masks
from stream_norm.text.shapes import UPPER
from stream_norm.text.tokens import WORD, Span
from stream_norm.words.selection import Selection
from stream_norm.words.word_types import WordTypes


@final
class Editor:
    """Without `words` it only masks."""

    def __init__(
        self, words: WordTypes | None, masks: Masks, selection: Selection, romanize: bool
    ) -> None:
        self.words = words
        self.decoder = None if words is None else Decoder(words)
        self._units = UnitMaker(self.words, masks, selection, romanize)
        self._reader = Reader(self._units, masks)
        self.selection = selection
        self.names: NameEditor | None = None
        self._overrides: OverrideMarker | None = None
        # For each cell, the shape to restore and its probability in per cent.
        self._casing = b"" if words is None else case_table(words.pack)

    def use_lists(self, names: NameList, overrides: dict[str, str]) -> None:
        """Give it the user's names and overrides, before it reads any post."""
        words = self.words
        if names.names:
            self.names = NameEditor(names, words, overrides, self.selection)
        if words is not None:
            overrides = {k: to for k, to in overrides.items() if not k.replace(" ", "").isalpha()}
        if overrides:
            self._overrides = OverrideMarker(overrides)

    def read_text(self, text: str, spans: Sequence[Span]) -> Post:
        return self._joined(self._reader.read_text(text, spans))

    def read_tokens(self, tokens: list[str]) -> Post:
        return self._joined(self._reader.read_tokens(tokens))

    def _joined(self, post: Post) -> Post:
        if self._overrides is not None:
            post = self._overrides.marked(post)
        if self.words is not None and post.may_have_phrase:
            return with_phrases(post, self._units, self.words)
        return post

    def normalize(self, text: str, spans: Sequence[Span]) -> Result:
        edits = self.edits(self.read_text(text, spans))
        return new_result((apply_edits(text, edits) if edits else text, edits))

    def edits(self, post: Post) -> list[Edit]:
        placed: list[Edit] = []
        decided = self._decided(post)
        units = post.units
        for number in range(i64(len(units))):
            edit = units[number].edit if decided is None else decided[number]
            if edit is not None:
                start, end = post.starts[number], post.ends[number]
                _, _, kind, original, to, method, confidence, polarity, category = edit
                # `etc` may become `etc.`, but `etc.` must not become `etc..`.
                if kind == WORD and to.endswith(".") and post.text.startswith(".", end):
                    to = to[:-1]
                    if to == original:
                        continue
                placed.append(
                    new_edit(
                        (start, end, kind, original, to, method, confidence, polarity, category)
                    )
                )
        return placed if self.names is None else self.names.applied(post, placed)

    def _decided(self, post: Post) -> list[Edit | None] | None:
        """The edit of each unit in its context, without its offsets; None if context has no say."""
        words, decoder = self.words, self.decoder
        if words is None or decoder is None:
            return None
        numbers = decoder.open_units(post) if post.is_ambiguous or post.has_foreign else None
        if not (numbers or self._casing):
            return None
        edits = [unit.edit for unit in post.units]
        if numbers:
            for slot, posterior in enumerate(decoder.posteriors(post, numbers)):
                edits[numbers[slot]] = self._choose(post, numbers[slot], posterior)
        if self._casing:
            self._restore_case(post, edits, words)
        return edits

    def _choose(self, post: Post, number: i64, posterior: list[float]) -> Edit | None:
        choice = best_of(posterior)
        unit = post.units[number]
        if choice == 0 or unit.word is None:
            return None
        text, shape = post.text_at(number), unit.shape
        # `U` and `2` have no case of their own to follow in `LOVE U 2`.
        if len(text) == 1 and not text.islower():
            near = post.shapes_near(number)
            if near and all(other == UPPER for other in near):
                shape = UPPER
        return self._units.word_edit(text, shape, unit.word.readings[choice], posterior[choice])

    def _restore_case(self, post: Post, edits: list[Edit | None], words: WordTypes) -> None:
        cells = case_cells(post, edits, words.pack.vocabulary)
        for number in range(i64(len(cells))):
            cell = cells[number]
            if cell >= 0 and self._casing[2 * cell + 1]:
                confidence = self.selection.confidence(self._casing[2 * cell + 1] / 100, CASE)
                if not self.selection.refusal(confidence, CASE) and _may_recase(
                    post.key_at(number), words
                ):
                    shape = self._casing[2 * cell]
                    edits[number] = recased(post, number, edits[number], shape, confidence)


def _may_recase(key: str, words: WordTypes) -> bool:
    return not (words.is_overridden(key) or words.guards.refusal(key, key, "case"))
