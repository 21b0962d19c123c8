import pickle
from pathlib import Path

import pytest

from stream_norm import Normalizer
from stream_norm.text.edits import Edit, apply_edits
from stream_norm.text.masks import PRESETS, Masks, mask_edit
from stream_norm.text.tokenizer import tokenize

POST = "@bob &lt;3 fish &amp;amp; chips http://t.co/x1 bob@example.com"
POLARITIES = Path(__file__).with_name("cases") / "polarity.tsv"


def edits_of(text, masks):
    edits, start = [], 0
    for token in tokenize(text):
        if edit := mask_edit(masks, *token):
            edits.append(edit._replace(start=start, end=start + len(token.text)))
        start += len(token.text)
    return edits


@pytest.mark.parametrize(
    ("masks", "expected"),
    [
        (PRESETS["default"], "<user> <emoticon> fish & chips <url> <email>"),
        (PRESETS["htait"], "uuser positive_emoticon fish & chips http <email>"),
        (Masks(None, None, None, None), "@bob <3 fish & chips http://t.co/x1 bob@example.com"),
        (Masks("", "", "", ""), "  fish & chips  "),
        (Masks(emoticon="{face}"), "<user> {face} fish & chips <url> <email>"),
    ],
)
def test_masks_keep_remove_or_replace(masks, expected):
    assert apply_edits(POST, edits_of(POST, masks)) == expected


def test_edits_hold_no_handle_link_or_address():
    assert edits_of(POST, Masks()) == [
        Edit(0, 4, "user", None, "<user>"),
        Edit(5, 10, "emoticon", "&lt;3", "<emoticon>", polarity="positive"),
        Edit(16, 25, "entity", "&amp;amp;", "&"),
        Edit(32, 46, "url", None, "<url>"),
        Edit(47, 62, "email", None, "<email>"),
    ]


@pytest.mark.parametrize("line", POLARITIES.read_text(encoding="utf-8").splitlines())
def test_polarity(line):
    polarity, text = line.split("\t")
    found = {edit.original: edit.polarity for edit in edits_of(text, Masks())}
    assert found == dict.fromkeys(text.split(" "), polarity)


@pytest.mark.parametrize(
    ("post", "expected"),
    [
        ("🐐 😂 ❤️ ❤ &#128128;", "[goat] [face with tears of joy] [red heart] [red heart] [skull]"),
        ("👍🏿 🇧🇷 3⃣", "[thumbs up dark skin tone] [Brazil] [keycap 3]"),
        ("🐐\u200d🔥 :) <:pepega:9876>", "[goat] [emoticon] [emoticon]"),
    ],
)
def test_emoji_as_their_names(post, expected):
    assert Normalizer(None, masks=Masks(emoticon="[{name}]")).normalize(post).text == expected


def test_masks_survive_pickling():
    assert pickle.loads(pickle.dumps(PRESETS["htait"])) == PRESETS["htait"]
