"""Making one unit of each listed phrase, and of each clitic and the word after it."""

from typing import Final

from mypy_extensions import i64

from stream_norm.pack.language_model import START
from stream_norm.reading.post import Post
from stream_norm.reading.unit_maker import UnitMaker
from stream_norm.text.shapes import shape_of
from stream_norm.words.readings import WordType
from stream_norm.words.word_types import WordTypes

LONGEST_PHRASE: Final = 8


def with_phrases(post: Post, source: UnitMaker, words: WordTypes) -> Post:
    joined = Post(post.text)
    first: i64 = 0
    while first < len(post.units):
        unit, start, last = post.units[first], post.starts[first], first
        if unit.starts_phrase:
            word, size = _phrase_at(post, first, words)
            if word is not None:
                last = first + size - 1
                text = post.text[start : post.ends[last]]
                unit = source.of_word(text, word, True, shape_of(text))
        joined.add(unit, start, post.ends[last])
        first = last + 1
    return joined


def _phrase_at(post: Post, first: i64, words: WordTypes) -> tuple[WordType | None, i64]:
    keys = [post.key_at(first)]
    longest = min(words.listed.longest_phrase(keys[0]), LONGEST_PHRASE)
    for number in range(first + 1, min(first + longest, len(post.units))):
        gap = post.text[post.ends[number - 1] : post.starts[number]]
        if not post.units[number].editable or gap != " ":
            break
        keys.append(post.key_at(number))
    for size in range(len(keys), 1, -1):
        phrase = " ".join(keys[:size])
        if words.is_overridden(phrase) or (
            words.listed.holds(phrase) and not any(map(words.is_overridden, keys[:size]))
        ):
            return words.get(phrase), size
    # A letter after a number is its unit: `2 m environ`.
    if post.text_at(first - 1).isdigit() and len(keys[0]) == 1 and words.spelling.elisions:
        return None, 1
    if len(keys) > 1 and not (words.is_overridden(keys[0]) or words.is_overridden(keys[1])):
        before = post.symbols_at(first - 1) if first else START
        return words.joined(before, keys[0], keys[1]), 2
    return None, 1
