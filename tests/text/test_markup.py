import html
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stream_norm import Masks, Normalizer, apply_edits
from stream_norm.text.plain import PlainPost, is_plain
from stream_norm.text.tokens import Span

LINES = (Path(__file__).with_name("cases") / "masks_and_markup.jsonl").read_text("utf-8")
CASES = {case["kind"]: case for case in map(json.loads, LINES.split("\n")[:-1])}
seeded = settings(derandomize=True, max_examples=400, deadline=None, database=None)


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_case(load, case):
    result = load(case["lang"]).normalize(case["text"])
    assert [part for part in case["must_contain"] if part not in result.text] == []
    assert [part for part in case["must_not_contain"] if part in result.text] == []
    assert apply_edits(case["text"], result.edits) == result.text


@pytest.mark.parametrize(
    ("post", "expected"),
    [
        ("thx `u :) ppl` thx", "thanks `u :) ppl` thanks"),
        ("thx ``ppl ` ppl`` and <code>ppl</code>", "thanks ``ppl ` ppl`` and <code>ppl</code>"),
        ("thx\n~~~py\nppl = 1\n~~~\nthx", "thanks\n~~~py\nppl = 1\n~~~\nthanks"),
        ("thx\n```\nppl = 1", "thanks\n```\nppl = 1"),
        ("`curl http://example.com/a -u @bob`", "`curl <url> -u <user>`"),
        ("`<b>ppl</b> &amp; <br>`", "`<b>ppl</b> & <br>`"),
        ("I`m sure ppl don`t", "I`m sure people don`t"),
        (r"thx\nppl \"thx\"", r"thanks\npeople \"thanks\""),
        (r"C:\new\thx \times \tppl", r"C:\new\thx \times \tppl"),
        (r"caf\u00e9 \ud83d\ude00 \(^o^)/", r"caf\u00e9 <emoticon> <emoticon>"),
        ("<b>thx</b><br />ppl", "thanks\npeople"),
        ("<p>thx</p><p>ppl</p>", "thanks\n\npeople"),
        ("use the <b> tag, not &lt;i&gt;this&lt;/i&gt;", "use the <b> tag, not <i>this</i>"),
        ('hi<a href="/c/x">@bob</a> @<span>kim</span>', "hi <user> <user>"),
        ("&quot;thx&quot; don&#39;t", '"thanks" don\'t'),
        ("ask <@U02AB3CD4EF|Mara Quill> now", "ask <user> now"),
        ("ask &lt;@U02AB3CD4EF|Mara Quill&gt; now", "ask <user> now"),
        ("itâ€™s â€œ@bobâ€\x9d ðŸ˜‚ðŸ˜‚ thx", "it’s “<user>” <emoticon><emoticon> thanks"),
        ("itÃ¢â‚¬â„¢s twice", "it’s twice"),
        ("it‚Äôs a Mac", "it’s a Mac"),
        ("doesnï¿½t", "doesn\ufffdt"),
        ("@mara\u00adquill example\u200b.com", "<user> <url>"),
        ("done.it should.be elpais.es liketoknow.it", "done.it should.be <url> <url>"),
    ],
)
def test_markup_is_not_words(load, post, expected):
    assert load("en").normalize(post).text == expected


@pytest.mark.parametrize("post", ["AMANHÃ É SÁBADO, IRMÃ…", "« déjà\xa0» été…", "groß“ √2"])
def test_correct_accents_are_not_repaired(post):
    assert Normalizer(None).normalize(post).edits == []


@pytest.mark.parametrize("post", ["les militant.es venu.es", "heureux.se citoyen.ne premier.re"])
def test_inclusive_form_is_no_link(load, post):
    assert [edit for edit in load("fr").normalize(post).edits if edit.kind != "word"] == []


def test_link_in_a_tag_is_in_no_edit_unless_links_are_kept(load):
    post = 'p<a href="http://example.com/a">-pl</a> :<a href="http://example.com/a">)'
    assert "example" not in repr(load("en").normalize(post))
    assert Normalizer(None, masks=Masks(url=None)).normalize(post).text == post


def test_explanation_has_the_offsets_of_the_post(load):
    explanation = load("en").explain("<b>thx</b> @a\\_b")
    assert explanation.text == "thanks <user>"
    assert [(step.start, step.end) for step in explanation.steps] == [(3, 6), (11, 16)]


WORDS = ["thx", "u", "ppl", "it’s", "café", "“so”", "😂", "@bob", "R&B", "'em", "<3", "تمام", "€5"]


@seeded
@given(st.lists(st.sampled_from(WORDS), max_size=8).map(" ".join))
def test_garbled_post_gives_what_the_clean_one_gives(load, post):
    post = f"It’s {post}"
    expected = load("en").normalize(post).text
    for garbled in (html.escape(post), post.encode().decode("latin-1")):
        assert load("en").normalize(garbled).text == expected


PIECES = [
    *WORDS,
    *" \\`\n_:)\u00adÃÂ©\x83\ud83d",
    *["\\n", "\\u00e9", "<b>", "</b>", "<br>", '<a href="x">', "</a>", "```", "<@!123>", ":thx:"],
    *["&amp;", "&#39;", "&shy;", "&lt;", "â€™", "Ã©", "Ã ", "ðŸ˜‚", "Ã¢â‚¬â„¢", "http://a.b/"],
]
POSTS = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
SPANS = st.builds(
    Span, st.integers(-2, 40), st.integers(-2, 40), st.sampled_from(["url", "emoticon", "verbatim"])
)


@seeded
@given(POSTS, st.lists(SPANS, max_size=2))
def test_edits_of_markup_replay(load, post, spans):
    result = load("en").normalize(post, spans)
    assert apply_edits(post, result.edits) == result.text
    end = 0
    for edit in result.edits:
        assert end <= edit.start < edit.end <= len(post)
        assert edit.original in (None, post[edit.start : edit.end])
        end = edit.end


@seeded
@given(POSTS)
def test_quick_test_passes_no_markup_but_entities(post):
    assert not is_plain(post) or "&" in post or PlainPost(post, (), False).text == post


@pytest.mark.parametrize(
    "unit",
    ["\\", "`", "` ", "``a", "<a ", "<b>", "<code>", "~~~\n", "<@U0A|", "a'", "Ã©", "a:", "["],
)
def test_the_longest_post_is_read(unit):
    post = unit * (100_000 // len(unit))
    result = Normalizer(None).normalize(post)
    assert apply_edits(post, result.edits) == result.text
