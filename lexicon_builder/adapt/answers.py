"""What corrections say about each unit of a post, as a given pack reads it."""

from collections.abc import Iterator
from typing import NamedTuple

from lexicon_builder.sources.labels import UNSURE, GoldPost, merged
from stream_norm.editing.editor import Editor
from stream_norm.pack.spelling import plain_form, word_key
from stream_norm.reading.post import Post
from stream_norm.text.shapes import LOWER, TITLE, shape_of


class Answer(NamedTuple):
    number: int
    key: str
    # With the capitals that are its own, and not those that it took from the writer.
    text: str

    @property
    def reading(self) -> str:
        return word_key(self.text)


def text_of(gold: GoldPost) -> str:
    return " ".join([token for token, _ in gold])


def changed_pairs(gold: GoldPost) -> Iterator[tuple[str, str]]:
    """The key and the result of each correction. Case alone is none."""
    for place, (token, text) in enumerate(merged(gold)):
        if UNSURE not in text and word_key(token) != word_key(text):
            yield word_key(token), _own_case(token, text, place == 0 and len(gold) > 1)


def answered(editor: Editor, gold: GoldPost) -> tuple[Post, list[Answer]]:
    post = editor.read_tokens([token for token, _ in gold])
    pairs: list[tuple[int, int, str, str]] = []
    for token, text in merged(gold):
        start = pairs[-1][1] + 1 if pairs else 0
        pairs.append((start, start + len(token), token, text))
    answers = []
    for number, unit in enumerate(post.units):
        if not (unit.is_word and unit.editable):
            continue
        start, end, written = post.starts[number], post.ends[number], post.text_at(number)
        touched = [pair for pair in pairs if pair[0] < end and start < pair[1]]
        tokens = " ".join([token for _, _, token, _ in touched])
        text = " ".join([to for _, _, _, to in touched])
        if word_key(tokens) == word_key(text):
            answers.append(Answer(number, word_key(written), word_key(written)))
        elif tokens == written and UNSURE not in text:
            opens = number == 0 and len(gold) > 1
            answers.append(Answer(number, word_key(written), _own_case(written, text, opens)))
    return post, answers


def _own_case(token: str, text: str, opens_post: bool) -> str:
    """`nyc` gives `New York`, but `Tmrw` gives `tomorrow`."""
    text, shape = plain_form(text), shape_of(text)
    is_the_writers = shape_of(token) != LOWER and shape in (TITLE, shape_of(token))
    return word_key(text) if is_the_writers or (opens_post and shape == TITLE) else text
