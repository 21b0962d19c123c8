"""A line in cases/*.txt is a text with its tokens marked as {kind text}.

Every token that would be edited must be marked; marking the others is optional.
"""

import re
from itertools import accumulate
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stream_norm.text.chunks import split_chunks
from stream_norm.text.emoticons import EMOJI, FIRST_EMOJI_PART, LONE_EMOJI
from stream_norm.text.masks import MASK_KINDS
from stream_norm.text.notation import ANY_LANGUAGE
from stream_norm.text.tokenizer import Tokenizer, tokenize
from stream_norm.text.tokens import ENTITY, SPACE, USER, WORD

MARK = re.compile(r"\{(\w+) (.+?)\}")
CASES = [
    pytest.param(line, id=f"{path.stem}:{number}")
    for path in sorted(Path(__file__).with_name("cases").glob("*.txt"))
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1)
]
PIECES = [
    *"aDTxosé_18 .,!:;-'\"“()/@#$&*<^…م😂\t\n\u200d\u0301\ufe0f\ud800",
    *["bob", "http", "://", "http://t.co/", "www.", ".com", "&amp;", "&lt;", "&#64;", "(^ ^)"],
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text(st.characters())
seeded = settings(derandomize=True, max_examples=400, deadline=None)


@pytest.mark.parametrize("line", CASES)
def test_marked_tokens_are_found_and_no_others_are_edited(line):
    marked = {
        (len(MARK.sub(r"\2", line[: mark.start()])), *mark.groups()) for mark in MARK.finditer(line)
    }
    tokens = tokenize(MARK.sub(r"\2", line))
    starts = accumulate((len(token.text) for token in tokens), initial=0)
    found = {(start, *token) for start, token in zip(starts, tokens, strict=False)}
    assert marked <= found
    assert {token for token in found if token[1] in {ENTITY, *MASK_KINDS}} <= marked


@pytest.mark.parametrize("space", ["\t", "\r\n", "\xa0", "\u2068", "\u200f", "\t\u200d", "\0"])
def test_invisible_characters_are_space(space):
    tokens = tokenize(f"hi{space}@bob{space}")
    assert tokens == [(WORD, "hi"), (SPACE, space), (USER, "@bob"), (SPACE, space)]


@pytest.mark.parametrize(("kind", "text"), [(WORD, "cafe\u0301"), (USER, "@\u200ebob")])
def test_marks_stay_inside_a_token(kind, text):
    assert tokenize(text) == [(kind, text)]


def test_only_blanks_inside_a_face_do_not_split():
    assert split_chunks("a  (b c) so( ^ _ ^ )! ") == ["a", "", "(b", "c)", "so( ^ _ ^ )!", ""]


@seeded
@given(TEXTS)
def test_nothing_is_lost(text):
    tokens = tokenize(text)
    assert " ".join(split_chunks(text)) == text
    assert "".join(token.text for token in tokens) == text
    assert all(token.text for token in tokens)


@seeded
@given(
    st.sampled_from(["", *'"“«(']),
    st.sampled_from(["", "@", "#", "http://t.co/"]),
    st.lists(st.sampled_from([*"aDTxhsé_8'-مًℹ日", "http", "www"]), max_size=4).map("".join),
    st.text('.,!…"):😂🏿\ufe0f\u200d', max_size=3),
)
def test_shortcuts_agree_with_the_full_scan(opening, sign, body, closing):
    chunk = opening + sign + body + closing
    tokenizer = Tokenizer(ANY_LANGUAGE)
    assert tokenizer.tokenize_chunk(chunk) == tokenizer.scan_chunk(chunk)


def test_the_shortcuts_for_emoji_agree_with_their_pattern():
    assert EMOJI.findall(LONE_EMOJI) == list(LONE_EMOJI)
    assert not EMOJI.search("".join(map(chr, range(FIRST_EMOJI_PART))))


@pytest.mark.parametrize(
    "unit", ["b.", "a@", "a-", "1.", "@", "\u0301", "&amp;", "(^ ^)", "a.com/("]
)
def test_the_longest_post_is_tokenized(unit):
    text = unit * (100_000 // len(unit))
    assert "".join(token.text for token in tokenize(text)) == text
