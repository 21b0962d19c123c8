"""The overrides that no word type can hold: with digits or punctuation, or without a pack."""

from typing import final

from mypy_extensions import i64

from stream_norm.pack.spelling import word_key
from stream_norm.reading.boundaries import ends_word, starts_word
from stream_norm.reading.post import Post
from stream_norm.reading.unit import Unit
from stream_norm.text.edits import new_edit
from stream_norm.text.masks import MASK_KINDS
from stream_norm.text.shapes import follow, shape_of
from stream_norm.text.tokens import TAG, VERBATIM, WORD
from stream_norm.words.categorizing import category_of
from stream_norm.words.terms import Terms


@final
class OverrideMarker:
    def __init__(self, overrides: dict[str, str]) -> None:
        self._overrides = overrides
        self._terms = Terms(overrides)

    def marked(self, post: Post) -> Post:
        """The post with one unit for each override. Of two that overlap, the first wins."""
        longest: dict[int, tuple[int, str]] = {}
        first: i64 = 0
        for found in self._terms.find(post.text):
            first = post.unit_from(found.start, first)
            last = post.unit_from(found.end - 1, first)
            if last == len(post.units):
                continue
            is_aligned = post.starts[first] == found.start and post.ends[last] == found.end
            if is_aligned and _may_replace(post, first, last):
                longest[first] = last, found.key
        if not longest:
            return post
        joined = Post(post.text)
        first = 0
        while first < len(post.units):
            unit, last = post.units[first], first
            if first in longest:
                last, key = longest[first]
                unit = self._unit(post.text[post.starts[first] : post.ends[last]], key)
            joined.add(unit, post.starts[first], post.ends[last])
            first = last + 1
        return joined

    def _unit(self, written: str, key: str) -> Unit:
        standard = self._overrides[key]
        unit = Unit(WORD, word_key(standard))
        unit.is_word = unit.standard = unit.is_overridden = True
        unit.shape = shape_of(written)
        to = written if standard == key else follow(written, unit.shape, standard)
        if to != written:
            category = category_of(key, standard, False)
            unit.edit = new_edit((0, 0, WORD, written, to, "override", 1.0, None, category))
        return unit


def _may_replace(post: Post, first: i64, last: i64) -> bool:
    units, text = post.units, post.text
    # A single word is its word type's concern, and plain letters are verbatim only in code.
    if first == last and (
        units[first].is_word or (units[first].kind == VERBATIM and post.text_at(first).isalnum())
    ):
        return False
    for number in range(first, last + 1):
        unit = units[number]
        if unit.kind == TAG or unit.kind in MASK_KINDS:
            return False
    start, end = post.starts[first], post.ends[last]
    touches_before = first > 0 and post.ends[first - 1] == start
    if touches_before and not starts_word(units[first - 1].kind, ord(text[start - 1]), end - start):
        return False
    touches_after = last + 1 < len(units) and post.starts[last + 1] == end
    return not touches_after or ends_word(units[last + 1].kind, ord(text[end]), end - start)
