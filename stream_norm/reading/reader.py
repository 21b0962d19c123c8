"""Reading a text into a post, chunk by chunk."""

from collections.abc import Sequence
from typing import final

from mypy_extensions import i64

from stream_norm.reading.boundaries import ends_word
from stream_norm.reading.post import Post
from stream_norm.reading.spans import overlay, within
from stream_norm.reading.unit import Link, Unit
from stream_norm.reading.unit_maker import UnitMaker
from stream_norm.tables.chunk_cache import ChunkCache
from stream_norm.text.chat import find_chat_markup
from stream_norm.text.chunks import end_of_chunk, plain_head
from stream_norm.text.code import find_code
from stream_norm.text.masks import MASK_KINDS, Masks
from stream_norm.text.tokens import NUMBER, WORD, Span


@final
class Reader:
    def __init__(self, units: UnitMaker, masks: Masks) -> None:
        self._units = units
        masked = {kind: one for kind, one in MASK_KINDS.items() if getattr(masks, kind) is not None}
        self._finders = [(kind, one.find) for kind, one in masked.items() if one.find is not None]
        self._hidden = {kind for kind, one in masked.items() if one.private}
        self._cache: ChunkCache[Unit | Link] = ChunkCache()

    def read_text(self, text: str, spans: Sequence[Span]) -> Post:
        """Spans only add to the masks. One that overlaps a mask or another becomes one with it."""
        post = Post(text)
        self._add_chunks(post, 0, len(text))
        for kind, find in self._finders:
            spans = [*spans, *[Span(start, end, kind) for start, end in find(text)]]
        # Code and a name in chat markup may hold blanks, so chunks do not show them.
        if "`" in text or ("~" in text and "~~~" in text) or ("<" in text and ">" in text):
            names = [one for one in find_chat_markup(text) if " " in text[one.start : one.end]]
            spans = [*spans, *find_code(text), *names]
        return self._with_spans(post, within(spans, len(text))) if spans else post

    def _with_spans(self, plain: Post, given: list[Span]) -> Post:
        found = [
            Span(plain.starts[number], plain.ends[number], plain.units[number].kind)
            for number in range(len(plain.units))
            if plain.units[number].kind in self._hidden
        ]
        if set(given).issubset(found):
            return plain
        text = plain.text
        post = Post(text)
        position = 0
        for start, end, kind in overlay(given, found, self._hidden):
            self._add_chunks(post, position, start)
            post.add(self._units.of_token(kind, text[start:end]), start, end)
            position = end
        self._add_chunks(post, position, len(text))
        return post

    def read_tokens(self, tokens: list[str]) -> Post:
        post = Post(" ".join(tokens))
        start = 0
        for token in tokens:
            if token:
                self._add_chunk(post, start, start + len(token))
            start += len(token) + 1
        return post

    def _add_chunks(self, post: Post, start: i64, end: i64) -> None:
        while start < end:
            blank = end_of_chunk(post.text, start, end)
            if start < blank:
                self._add_chunk(post, start, blank)
            start = blank + 1

    def _add_chunk(self, post: Post, start: i64, end: i64) -> None:
        text = post.text
        chunk = self._cache.get(text, start, end)
        if chunk is None:
            kind, cut = plain_head(text, start, end)
            if kind and cut < end:
                # `later!!` is not cached, because both of its parts are.
                head = self._cache.get(text, start, cut) or self._new(kind, text, start, cut)
                tail = self._cache.get(text, cut, end) or self._new("", text, cut, end)
                if isinstance(head, Unit) and _stays_apart(tail, text, start, cut):
                    post.add(head, start, cut)
                    post.add_chunk(tail, cut, end)
                    return
                kind = ""
            chunk = self._new(kind, text, start, end)
        post.add_chunk(chunk, start, end)

    def _new(self, kind: str, text: str, start: i64, end: i64) -> Unit | Link:
        """`kind` is that of a chunk which is one plain token."""
        written = text[start:end]
        if kind and kind != WORD and kind != NUMBER:
            return self._units.of_token(kind, written)
        chunk = self._units.of_plain(kind, written) if kind else self._units.of_chunk(written)
        if self._cache.is_full():
            self._cache = ChunkCache()
        self._cache.add(written, chunk)
        return chunk


def _stays_apart(tail: Unit | Link, text: str, start: i64, cut: i64) -> bool:
    """Whether the token before `cut` is what it would be if its tail were not there."""
    first = tail if isinstance(tail, Unit) else tail.unit
    return ends_word(first.kind, ord(text[cut]), cut - start)
