import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stream_norm import Normalizer, apply_edits
from stream_norm.list_files import ListError
from stream_norm.names.file import read_names
from stream_norm.pipeline.normalizers import Normalizers
from stream_norm.settings import Settings
from stream_norm.text.tokens import Span

NAMES = [
    *["Haaland", "Mbappé", "Nvidia", "Apple", "Lewandowski", "Zqarnold", "Zqarnald", "TMRW"],
    *["GTA 6", "Dr. Ppl", "Thx 4 Ur Luv!", "Ppl & Co", "Booking.com", "Adobe XD", "D", "3"],
    "Thx Kvaratskhelia",
]


@pytest.fixture(scope="module")
def plain():
    return Normalizer.load("en")


@pytest.fixture(scope="module")
def normalizer(plain):
    return Normalizer(plain.pack, names=NAMES)


@pytest.mark.parametrize(
    "post",
    [
        "see you tmrw",
        "a can of dr. ppl, or DR PPL",
        "they sang thx 4 ur luv!!!",
        "ppl & co’s shop",
        "on booking.com, in adobe XD",
    ],
)
def test_a_listed_name_is_never_edited(plain, normalizer, post):
    assert plain.normalize(post).text != post
    assert normalizer.normalize(post).edits == []


@pytest.mark.parametrize(
    ("post", "result"),
    [
        ("halland and haland", "Haaland and Haaland"),
        ("HAAALAND! Haland’s goal", "HAALAND! Haaland’s goal"),
        ("mbape, lewandoski and nvidai", "Mbappé, Lewandowski and Nvidia"),
        ("thx kvaratskelia, thx", "thx Kvaratskhelia, thanks"),
        ("ppl &amp; co and other ppl", "ppl & co and other people"),
        ("an appple a day", "an apple a day"),
        ("@haland #haland :D <3", "<user> #haland <emoticon> <emoticon>"),
        ("booking.com/bob, bob@booking.com", "<url>, <email>"),
        # A word, the name itself, an inflection, either of two names, and a part of one.
        *[(post, post) for post in ("holland", "haaland", "Nvidias", "Zqarnuld", "Kvaratskelia")],
        # Perhaps someone else.
        *[(post, post) for post in ("Nvida", "nvibia", "Haa'land")],
    ],
)
def test_only_a_clear_misspelling_becomes_the_name(normalizer, post, result):
    assert normalizer.normalize(post).text == result


def test_a_mended_name_is_an_edit_like_any_other(plain, normalizer):
    [edit] = normalizer.normalize("go haland").edits
    assert (edit.original, edit.method, edit.category) == ("haland", "name", "spelling")
    assert normalizer.explain("tmrw").steps[0].reason == "listed name"
    assert normalizer.unknown_words("zqarnold haland zqxjkvw") == (["zqxjkvw"], 3)
    for options in ({"categories": ["acronym"]}, {"overrides": {"haland": "haland"}}):
        assert Normalizer(plain.pack, names=NAMES, **options).normalize("haland").edits == []


def test_a_user_that_the_feed_marks_is_masked_though_listed(normalizer):
    assert normalizer.normalize("ask Haaland", [Span(4, 11, "user")]).text == "ask <user>"


def test_only_an_override_of_the_very_name_wins(plain):
    overrides = {"tmrw": "later", "ppl": "folk", "gta": "theft"}
    normalizer = Normalizer(plain.pack, names=NAMES, overrides=overrides)
    assert normalizer.normalize("tmrw dr. ppl gta 6 gta").text == "later dr. ppl gta 6 theft"


def test_one_file_serves_every_language_and_is_in_its_version(tmp_path):
    (tmp_path / "names.txt").write_text("Haaland\nVllt\nBooking.com\n")
    normalizers = Normalizers(Settings(lexicon_dir=tmp_path))
    german, finnish = map(normalizers.for_language, ("de", "fi"))
    assert german.normalize("Ich mag vllt haland").text == "Ich mag vllt Haaland"
    assert finnish.normalize("haland booking.com").edits == []
    assert german.version.partition("+")[2] == finnish.version.partition("+")[2] != ""


def test_names_may_be_a_path_or_an_iterator_and_travel_to_other_processes(tmp_path):
    (path := tmp_path / "names.txt").write_text("Haaland\n")
    for names in (path, iter(["Haaland"])):
        copy = pickle.loads(pickle.dumps(Normalizer.load("en", names=names)))
        assert copy.normalize("haland").text == "Haaland"


@pytest.mark.parametrize(
    "content",
    [
        "GTA 6\nTyler, the Creator",
        "\ufeff# Brands\r\n\r\nGTA\u00a06 \r\nTyler, the Creator\u200b\r\nGTA 6\r\n",
        '"GTA 6",,\r"Tyler, the Creator",,\r,,\r',
        "\tGTA 6\t\nTyler, the Creator\t\t\n",
    ],
)
def test_file_is_read_as_people_save_it(tmp_path, content):
    (path := tmp_path / "names.txt").write_bytes(content.encode())
    assert read_names(path) == ["GTA 6", "Tyler, the Creator"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"@nike", "is a handle"),
        (b"https://example.org/a", "is a link"),
        (b"Nike\tshoes", "2 cells"),
        (b"Nestl\xe9", "not UTF-8"),
        (b"a" * 201, "more than 200"),
    ],
)
def test_bad_line_is_refused_with_its_file_and_number(tmp_path, line, cause):
    (path := tmp_path / "names.txt").write_bytes(b"Haaland\n" + line)
    with pytest.raises(ListError, match=rf"names\.txt, line 2: .*{cause}"):
        read_names(path)


PIECES = ["u", "ppl", "İ", "é", "6", "&amp;", "&", ".", "!", "’s", " ", " ", "\n", ":)", "haland"]
TEXTS = st.lists(st.sampled_from([*PIECES, "@secret", "haaland"]), max_size=12).map("".join)
TERMS = st.lists(st.lists(st.sampled_from(PIECES), min_size=1, max_size=3).map("".join), max_size=4)


@settings(max_examples=300, deadline=None, derandomize=True)
@given(TEXTS, TERMS, TERMS)
def test_any_lists_give_edits_that_replay_and_keep_every_private_mask(post, names, keys):
    overrides = {key.strip(): "x" for key in keys if key.strip()}
    result = Normalizer(None, names=names, overrides=overrides).normalize(post)
    assert apply_edits(post, result.edits) == result.text
    assert all(a.end <= b.start for a, b in zip(result.edits, result.edits[1:], strict=False))
    assert result.text.count("<user>") == Normalizer(None).normalize(post).text.count("<user>")
