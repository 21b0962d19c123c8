"""The most recent posts, masked, with their authors and ids as salted hashes."""

from collections import Counter, OrderedDict
from collections.abc import Iterator
from hashlib import blake2b
from typing import NamedTuple

from lexicon_builder.sources.corpus import fingerprint

# Safety: a flood from one account can neither fill the window nor push the others out of it.
POSTS_PER_AUTHOR = 100


class RecentPost(NamedTuple):
    text: str
    author: str
    # Empty for a post that came with no id.
    id: str = ""


class Window:
    """Holds at most `size` posts, oldest first. A repeat or a retweet of one counts once."""

    def __init__(self, salt: bytes, size: int) -> None:
        self.salt = salt
        self._size = size
        self._posts: OrderedDict[int, RecentPost] = OrderedDict()
        self._marks_by_id: dict[str, set[int]] = {}
        self._authors: Counter[str] = Counter()

    def __iter__(self) -> Iterator[RecentPost]:
        return iter(self._posts.values())

    def __len__(self) -> int:
        return len(self._posts)

    def hashed(self, name: str) -> str:
        return blake2b(name.encode(), key=self.salt, digest_size=8).hexdigest()

    def add(self, post: RecentPost) -> bool:
        """False for a repeat, and for a post whose author has had their share."""
        mark = fingerprint(post.text)
        if mark in self._posts or self._authors[post.author] >= POSTS_PER_AUTHOR:
            return False
        self._posts[mark] = post
        self._authors[post.author] += 1
        if post.id:
            self._marks_by_id.setdefault(post.id, set()).add(mark)
        if len(self._posts) > self._size:
            self._remove(next(iter(self._posts)))
        return True

    def delete(self, hashed_id: str) -> int:
        """Remove every version of a post, and return how many there were."""
        marks = list(self._marks_by_id.get(hashed_id, ()))
        for mark in marks:
            self._remove(mark)
        return len(marks)

    def _remove(self, mark: int) -> None:
        post = self._posts.pop(mark)
        if post.id:
            self._marks_by_id[post.id].remove(mark)
            if not self._marks_by_id[post.id]:
                del self._marks_by_id[post.id]
        self._authors[post.author] -= 1
        if not self._authors[post.author]:
            del self._authors[post.author]
