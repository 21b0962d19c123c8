"""Made-up handles, links and addresses all hold `zq`, which must not come out."""

import html
import json
import re

from hypothesis import given, settings
from hypothesis import strategies as st

from stream_norm import Masks, Normalizer
from stream_norm.text.tokens import Span

NAMES = st.lists(st.from_regex(r"[a-zA-Z]{1,3}zq[0-9]?", fullmatch=True), min_size=1, max_size=3)
SHAPES = [
    *["@{name}", "@{host}.bsky.social", "@{name}@{host}.social", "u/{name}", "/u/{name}"],
    *["@{host}-{host}", "@{name}-zq4x"],
    *["<@!412345|{name}>", "<@U02AB|{name} {name}>", "[u/{name}](/user/{name})"],
    *["{name}@{host}.org", "{name}'{name}@{host}.ie", "{name}&{name}+{name}@{host}.co.uk"],
    *["https://{host}.example/{name}/({name})?{name}=1&b={name}#{name}", "http://t.co/{host:.3}zq"],
    *["www.{host}.example", "{host}.com", "{host}.es", "t.me/{name}", "tg://resolve?domain={name}"],
    *["<https://{host}.org/{name}|{host}.org>", '<a href="https://{host}.org/{name}">here</a>'],
]
SECRETS = st.builds(
    lambda shape, parts: shape.format(name="_".join(parts), host="".join(parts).lower()),
    st.sampled_from(SHAPES),
    NAMES,
)
BEFORE = st.sampled_from(
    ["", "thx ", "night\n", "to:\n", "\t", "(", '"', "😂", "é ", "*", "`", "> ", "_", "||"]
)
AFTER = st.sampled_from(["", " ok", "\nbye", ".", ")", '"', "’s", "😂", "*", "`", ", so", "_"])
POSTS = st.lists(st.tuples(BEFORE, SECRETS, AFTER).map("".join), max_size=3).map(" ".join)
ESCAPES = [
    lambda post: re.sub(r"[_*\[\]()]", r"\\\g<0>", post),
    lambda post: re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", post),
    html.escape,
    lambda post: json.dumps(post)[1:-1].replace("/", "\\/"),
    lambda post: json.dumps(post)[1:-1].replace("&", "\\u0026").replace("<", "\\u003c"),
]
seeded = settings(derandomize=True, max_examples=600, deadline=None, database=None)


@seeded
@given(POSTS, st.lists(st.sampled_from(ESCAPES), max_size=1))
def test_nothing_leaks_however_a_post_is_escaped(load, post, escapes):
    for escape in escapes:
        post = escape(post)
    for normalizer in (load("en"), load("de")):
        assert "zq" not in repr(normalizer.normalize(post))


@seeded
@given(POSTS, st.data())
def test_spans_only_add_to_the_masks(load, post, data):
    offsets = st.integers(0, len(post))
    kinds = st.sampled_from(["url", "user", "emoticon", "verbatim"])
    spans = data.draw(st.lists(st.builds(Span, offsets, offsets, kinds), max_size=3))
    assert "zq" not in repr(load("en").normalize(post, spans))


def test_span_of_a_kept_kind_uncovers_no_other():
    normalizer = Normalizer(None, masks=Masks(url=None))
    assert normalizer.normalize("see @bob :)", [Span(0, 11, "url")]).text == "see <user> :)"
