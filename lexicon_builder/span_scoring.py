"""Scores on posts whose edits are spans, as the edits of live text are."""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import NamedTuple

from lexicon_builder.scoring import Score
from lexicon_builder.sources.labelled import Label, LabelledPost
from stream_norm.pack.spelling import lower_case, plain_form
from stream_norm.text.edits import Edit
from stream_norm.text.tokens import WORD


class Verdict(NamedTuple):
    """A stretch of a post that labels, edits or both have changed."""

    written: str
    result: str
    accepted: list[str]
    edits: list[Edit]

    @property
    def is_needed(self) -> bool:
        return self.written not in self.accepted

    @property
    def is_right(self) -> bool:
        return self.result in self.accepted


def verdicts(post: LabelledPost, edits: list[Edit], ignore_case: bool = True) -> Iterator[Verdict]:
    """Labels and edits that overlap are judged together, since they may cut the text otherwise."""

    def changed(start: int, end: int, changes: Iterable[tuple[int, int, str]]) -> str:
        text = post.text[start:end]
        for first, last, to in sorted(changes, reverse=True):
            text = text[: first - start] + to + text[last - start :]
        return lower_case(plain_form(text)) if ignore_case else plain_form(text)

    def choices(label: Label) -> list[tuple[int, int, str]]:
        texts = [*label.to, *[post.text[label.start : label.end]] * label.optional]
        return [(label.start, label.end, text) for text in texts]

    made = [edit for edit in edits if edit.kind == WORD]
    for start, end in _stretches([one[:2] for one in post.labels] + [one[:2] for one in made]):
        labels = [label for label in post.labels if start <= label.start < end]
        inside = [edit for edit in made if start <= edit.start < end]
        yield Verdict(
            changed(start, end, []),
            changed(start, end, [(edit.start, edit.end, edit.to) for edit in inside]),
            [changed(start, end, way) for way in product(*map(choices, labels))],
            inside,
        )


def _stretches(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    joined: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if joined and start < joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined


def span_score(
    posts: Iterable[LabelledPost], edits: Iterable[list[Edit]], ignore_case: bool = True
) -> Score:
    """An optional edit that is made counts neither for nor against."""
    score = Score()
    for post, made in zip(posts, edits, strict=True):
        score.tokens += len(post.text.split())
        for verdict in verdicts(post, made, ignore_case):
            if verdict.is_needed or not verdict.is_right:
                score.needed += verdict.is_needed
                score.made += verdict.result != verdict.written
                score.right += verdict.is_right
                score.broken += not verdict.is_needed
    return score
