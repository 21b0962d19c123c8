"""Posts that are labelled by docs/standard.md, with their edits as spans of the text."""

from collections.abc import Iterable
from hashlib import sha256
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import orjson

from lexicon_builder.sources.corpus import read_lines
from lexicon_builder.sources.labels import UNSURE, GoldPost
from stream_norm.errors import BadInputError
from stream_norm.text.tokenizer import tokenize
from stream_norm.text.tokens import NUMBER, PUNCTUATION, SPACE, WORD

# Of a recipe's labelled posts, this share is kept from the build, by hash, to measure on.
_MEASURED = 1 / 3
# These stay inside their token, because they decide whether the word beside them is whole.
_GLUING = frozenset("'’-_/·•\\")


class Label(NamedTuple):
    """Any of `to` is right. So is leaving the text as it is, if the edit is optional."""

    start: int
    end: int
    to: list[str]
    optional: bool


class LabelledPost(NamedTuple):
    text: str
    labels: list[Label]

    @property
    def is_measured(self) -> bool:
        return int(post_hash(self.text), 16) < _MEASURED * 16**16


def post_hash(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:16]


def read_labelled(paths: Iterable[Path], posts: Iterable[str] = ()) -> list[LabelledPost]:
    """A line with no `text` counts if its `post` is the hash of one of `posts`."""
    by_hash = {post_hash(text): text for text in posts}
    found = []
    for path in paths:
        for number, line in enumerate(read_lines(path), 1):
            if not line.strip():
                continue
            try:
                row = orjson.loads(line)
                text = row["text"] if "text" in row else by_hash.get(row["post"])
                labels = [
                    Label(one["start"], one["end"], one["to"], one.get("optional", False))
                    for one in row["edits"]
                ]
            except (ValueError, KeyError, TypeError) as error:
                raise BadInputError(
                    f"{path}, line {number}: expected JSON with a post's text and its edits, "
                    f"each with start, end and to ({error!r})"
                ) from error
            if text is not None:
                found.append(LabelledPost(text, sorted(labels)))
    return found


def as_gold(post: LabelledPost) -> GoldPost:
    """The post as tokens, cut where a blank would change nothing."""
    cuts, position = {0}, 0
    for kind, text in tokenize(post.text):
        if kind not in (WORD, NUMBER) and not (kind == PUNCTUATION and text in _GLUING):
            cuts.update((position, position + len(text)))
        position += len(text)
    cuts.add(position)
    for label in post.labels:
        cuts.difference_update(range(label.start, label.end))
        cuts.update((label.start, label.end))
    answers = {one.start: UNSURE if one.optional else one.to[0] for one in post.labels}
    gold: GoldPost = []
    for start, end in pairwise(sorted(cuts)):
        piece = post.text[start:end]
        if start in answers:
            first, *rest = piece.split()
            gold += [(first, answers[start]), *[(token, "") for token in rest]]
        elif tokenize(piece)[0].kind != SPACE:
            gold += [(token, token) for token in piece.split()]
    return gold
