from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stream_norm import Normalizer, apply_edits
from stream_norm.pack.locations import shipped_languages
from stream_norm.tables import chunk_cache
from stream_norm.text.tokens import Span
from stream_norm.words import word_types

WORDS = """
u U c 2 ur Ur im goin b/c w/ sooo Tomorow tomorow thsnk zzqx d00d ﬁ İ ß ǅ ŉ
l' l qu j'suis j’ ecole peut être و الى ـ ٌ hab ich haus vc esta
@bob http://t.co/x :) 😀 &amp; #tag
"""
PIECES = [*WORDS.split(), *".,'’…-/()\u0301\u200d\ud83d\x00\n\t", *" " * 12]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=14).map("".join)
quick = settings(max_examples=300, derandomize=True, deadline=None, database=None)


@pytest.mark.parametrize("lang", shipped_languages())
@quick
@given(text=texts)
def test_replaying_the_edits_gives_the_output(load, lang, text):
    result = load(lang).normalize(text)
    assert apply_edits(text, result.edits) == result.text
    end = 0
    for edit in result.edits:
        assert end <= edit.start < edit.end <= len(text)
        assert edit.original in (None, text[edit.start : edit.end])
        assert edit.kind != "word" or (edit.method and 0.5 <= edit.confidence <= 1)
        end = edit.end


@pytest.mark.parametrize("lang", shipped_languages())
@quick
@given(tokens=st.lists(texts, max_size=6))
def test_each_token_gets_one_result(load, lang, tokens):
    assert len(load(lang).normalize_tokens(tokens)) == len(tokens)


@quick
@given(text=texts, bounds=st.lists(st.tuples(st.integers(-2, 30), st.integers(-2, 30)), max_size=3))
def test_every_span_is_masked_however_they_overlap(english, text, bounds):
    result = english.normalize(text, [Span(start, end, "url") for start, end in bounds])
    masked = {at for e in result.edits if e.kind == "url" for at in range(e.start, e.end)}
    assert masked >= {
        at for start, end in bounds for at in range(start, end) if 0 <= at < len(text)
    }
    assert apply_edits(text, result.edits) == result.text


def random_posts(count):
    random = Random(1)
    return ["".join(random.choices(PIECES, k=12)) for _ in range(count)]


@pytest.mark.parametrize("lang", shipped_languages())
def test_result_does_not_depend_on_earlier_posts(load, lang):
    posts, pack = random_posts(400), load(lang).pack
    forwards = Normalizer(pack).normalize_batch(posts)
    assert Normalizer(pack).normalize_batch(posts[::-1])[::-1] == forwards


def test_full_caches_change_no_result(english):
    posts = random_posts(50)
    before = english.normalize_batch(posts)
    many = max(chunk_cache.CACHED_CHUNKS, word_types.CACHED_TYPES) + 1
    for start in range(0, many, 5_000):
        english.normalize(" ".join(f"Qz{number}" for number in range(start, start + 5_000)))
    assert english.normalize_batch(posts) == before


def test_threads_share_a_normalizer(english):
    posts, shared = random_posts(1_000), Normalizer(english.pack)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(shared.normalize, posts)) == english.normalize_batch(posts)


@pytest.mark.parametrize("lang", shipped_languages())
def test_no_misspelling_becomes_a_banned_word(load, lang):
    normalizer, random = load(lang), Random(2)
    never = set(normalizer.pack.guards.never)
    common = [word for word in normalizer.pack.targets if word in never][:60]
    assert common
    for word in common:
        at = random.randrange(len(word))
        head, tail = word[:at], word[at + 1 :]
        disguised = word.replace("i", "1").replace("a", "@").replace("o", "0")
        for noisy in (head + tail, head + word[at] * 4 + tail, disguised, word.replace("f", "ｆ")):
            edits = normalizer.normalize(noisy).edits
            made = {part for edit in edits for part in edit.to.lower().split()}
            assert made & never <= {noisy}
