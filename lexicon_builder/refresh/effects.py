"""What a new pack does differently to real posts."""

from collections.abc import Iterable
from dataclasses import dataclass

from stream_norm.normalizer import Normalizer
from stream_norm.pack.spelling import word_key
from stream_norm.text.edits import Edit
from stream_norm.text.tokens import WORD


@dataclass
class Effect:
    """What a word gave and now gives. Where it stays, that is the word itself."""

    word: str
    before: str
    after: str
    example: str
    count: int = 0

    @property
    def is_loss(self) -> bool:
        return self.before != self.word == self.after


class Baseline:
    """The posts, with the edits that the pack in service makes."""

    def __init__(self, normalizer: Normalizer, posts: Iterable[str]) -> None:
        self._edits = [(post, _word_edits(normalizer, post)) for post in posts]
        self.posts = len(self._edits)
        self.tokens = sum(len(post.split()) for post, _ in self._edits)
        self.edits = sum(len(edits) for _, edits in self._edits)

    def effects_of(self, normalizer: Normalizer) -> list[Effect]:
        """The most frequent first."""
        found: dict[tuple[str, ...], Effect] = {}
        for post, old in self._edits:
            new = _word_edits(normalizer, post)
            for start, end in sorted(old.keys() | new.keys()):
                word = post[start:end]
                before, after = (
                    one[start, end].to if (start, end) in one else word for one in (old, new)
                )
                if before != after:
                    texts = word, before, after
                    if word_key(before) != word_key(after):
                        texts = word_key(word), word_key(before), word_key(after)
                    found.setdefault(texts, Effect(*texts, post)).count += 1
        return sorted(found.values(), key=lambda effect: -effect.count)


def _word_edits(normalizer: Normalizer, post: str) -> dict[tuple[int, int], Edit]:
    edits = normalizer.normalize(post).edits
    return {(edit.start, edit.end): edit for edit in edits if edit.kind == WORD}
