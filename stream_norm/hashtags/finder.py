"""The hashtags of a post."""

from typing import Final, final

from mypy_extensions import i64

from stream_norm.hashtags.splitter import Splitter
from stream_norm.pack.pack import Pack
from stream_norm.reading.post import Post
from stream_norm.tables.bounded import BoundedCache
from stream_norm.text.edits import Edit, Hashtag
from stream_norm.text.tokens import TAG

HASHTAG: Final = "hashtag"
_CACHED_TAGS: Final = 50_000
_new: Final = tuple.__new__


@final
class HashtagFinder:
    def __init__(self, pack: Pack | None) -> None:
        self._splitter = Splitter(pack)
        self._known: BoundedCache[Hashtag] = BoundedCache(_CACHED_TAGS)

    def find(self, post: Post) -> list[Hashtag]:
        return [self.split(post.text_at(number)) for number in _tag_units(post)]

    def split(self, tag: str) -> Hashtag:
        hashtag = self._known.get(tag)
        if hashtag is None:
            hashtag = _new(Hashtag, (tag, self._splitter.words(tag)))
            self._known.add(tag, hashtag)
        return hashtag


def with_split_tags(post: Post, hashtags: list[Hashtag], edits: list[Edit]) -> list[Edit]:
    """The post's edits, and one that writes each of its `hashtags` as words."""
    splits: list[Edit] = []
    for number, (tag, words) in zip(_tag_units(post), hashtags, strict=True):
        start, end = post.starts[number], post.ends[number]
        if words:
            # The sign may be all that parts it from the word or the tag before it.
            is_joined = post.text[start - 1 : start].isalnum()
            splits.append(Edit(start, end, HASHTAG, tag, f" {words}" if is_joined else words))
    return sorted(edits + splits) if splits else edits


def _tag_units(post: Post) -> list[int]:
    units, text = post.units, post.text
    numbers: list[int] = []
    if "#" in text or "＃" in text:
        for number in range(i64(len(units))):
            if units[number].kind == TAG and ord(text[post.starts[number]]) != ord("$"):
                numbers.append(number)
    return numbers
