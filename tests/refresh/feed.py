"""A small feed of made-up posts, in which any word can take the place of `tomorrow`."""

from itertools import product

import orjson

NOISY = "tmwrroh"
_BEFORE = [
    "i will see you",
    "we have school",
    "i have to work",
    "can't wait for",
    "it is my birthday",
    "we are leaving",
]
_AFTER = ["morning", "night", "!", "at noon", "afternoon"]


def posts_with(word):
    return [f"{before} {word} {after}" for before, after in product(_BEFORE, _AFTER)]


def events(posts, author=None, start=0):
    """Each post has an author of its own, unless one is named."""
    return [
        {"id": str(number), "text": text, "lang": "en", "author": author or f"writer-{number}"}
        for number, text in enumerate(posts, start)
    ]


def write_events(path, *groups):
    path.write_bytes(b"".join(orjson.dumps(event) + b"\n" for group in groups for event in group))
    return path
