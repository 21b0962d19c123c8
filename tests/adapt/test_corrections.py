import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexicon_builder.adapt.alignment import aligned
from lexicon_builder.adapt.answers import changed_pairs
from lexicon_builder.adapt.corrections import read_corrections
from stream_norm.errors import BadInputError


@pytest.mark.parametrize(
    ("post", "corrected", "pairs"),
    [
        ("c u l8r @bob :)", "see you later <user>", {"c": "see", "u": "you", "l8r": "later"}),
        ("ngl ur ok!", "Not gonna lie, you're ok.", {"ngl": "not gonna lie", "ur": "you're"}),
        ("thx every one", "thanks everyone", {"thx": "thanks", "every one": "everyone"}),
        ("in nyc w/ u &amp; me", "in New York with u & me", {"nyc": "New York", "w/": "with"}),
        ("GO TMRW, Ppl", "GO TOMORROW, People", {"tmrw": "tomorrow", "ppl": "people"}),
        ("i went paris lol", "I went to Paris", {}),
        ("it was kinda meh yo fam", "it was not good", {}),
    ],
)
def test_only_the_corrected_words_are_paired(post, corrected, pairs):
    assert dict(changed_pairs(aligned(post, corrected))) == pairs


TEXTS = st.lists(
    st.sampled_from(["u", "you", "a", "lot", "alot", ",", "@a", "w/", "2"]), max_size=9
)


@settings(max_examples=200, deadline=None, derandomize=True)
@given(TEXTS, TEXTS)
def test_any_pair_keeps_the_tokens_and_invents_no_word(written, meant):
    gold = aligned(" ".join(written), " ".join(meant))
    assert [token for token, _ in gold] == written
    assert {word for _, text in changed_pairs(gold) for word in text.split()} <= set(meant)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'post,corrected\n"ok, thx","ok, thanks"\nunread,\n'),
        ("a.csv", "\ufeffMy list;;\r\nID;Corrected post;Text\r\n1;ok, thanks;ok, thx\r\n;;\r\n"),
        ("a.tsv", "ok, thx\tok, thanks\r"),
        ("a.csv", '"ok, thx","ok, thanks"\n'),
        ("a.norm", "ok\tok\n,\t,\nthx\tthanks\n\n"),
    ],
)
def test_file_is_read_as_people_save_it(tmp_path, name, content):
    (path := tmp_path / name).write_bytes(content.encode())
    assert read_corrections(path, "utf-8") == [[("ok", "ok"), (",", ","), ("thx", "thanks")]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"post,corrected\nok, thx,ok, thanks\n", "line 2: it has more than 2 cells"),
        (b'post,corrected\n"thx,thanks\n', "line 2: not valid CSV"),
        (b"post,corrected\ncafe,caf\xe9\n", "line 2: not valid utf-8"),
        (b"Beitrag;Korrektur\nc u at the gym;see you at the gym\n", "line 1: expected a post"),
        (b"just some posts\n", "line 1: expected a post and its corrected form"),
    ],
)
def test_bad_table_is_refused_with_its_line(tmp_path, content, cause):
    (path := tmp_path / "a.csv").write_bytes(content)
    with pytest.raises(BadInputError, match=f"a.csv: {cause}"):
        read_corrections(path, "utf-8")
