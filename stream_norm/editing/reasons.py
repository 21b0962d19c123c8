"""Why a word stayed as it was. docs/library.md lists the reasons."""

from stream_norm.decoding.facts import foreign_company, starts_sentence_after
from stream_norm.decoding.viterbi import best_of
from stream_norm.editing.editor import Editor
from stream_norm.pack.vocabulary import NAME, SLANG, has_origin
from stream_norm.reading.post import Post
from stream_norm.text.shapes import LOWER
from stream_norm.words.selection import UNSURE

LISTED_NAME = "listed name"
OVERRIDE = "override"


def reason_to_stay(post: Post, number: int, posterior: list[float] | None, editor: Editor) -> str:
    """`posterior` is None if the word was not decoded."""
    unit, words = post.units[number], editor.words
    if unit.is_overridden:
        return OVERRIDE
    if words is None:
        return "no pack"
    key, word = post.key_at(number), unit.word
    if words.is_overridden(key):
        return OVERRIDE
    if words.is_left(key):
        return "learned to stay"
    readings = word.readings if word is not None and unit.editable else []
    if readings:
        posterior = posterior or [reading.probability for reading in readings]
        if choice := best_of(posterior):
            confidence = editor.selection.confidence(posterior[choice], readings[choice].method)
            return editor.selection.refusal(confidence, readings[choice].category) or UNSURE
    if unit.foreign or foreign_company(post, number):
        return "foreign"
    is_noun = unit.standard and words.spelling.conventions.capitalised_nouns
    if has_origin(unit.traits, NAME) and not is_noun:
        return "name"
    if word is not None and word.refusal:
        return f"guarded: {word.refusal}"
    if unit.standard or has_origin(unit.traits, SLANG):
        return "correct"
    if not unit.editable:
        return "part of a longer form"
    opens = number == 0 or starts_sentence_after(post.units[number - 1])
    if unit.shape != LOWER and not (opens and readings):
        return "name"
    return UNSURE if readings else "no candidate"
