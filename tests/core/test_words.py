"""What is decided about words, tested on entries of the test's own and not on a pack's luck."""

import gc
from dataclasses import replace

import pytest

from stream_norm import Normalizer
from stream_norm.candidates.features import FEATURES
from stream_norm.candidates.unseen import UnseenWords
from stream_norm.errors import BadInputError, SettingsError
from stream_norm.pack.contrasts import pattern_of
from stream_norm.pack.lexicon import Candidate, make_lexicon
from stream_norm.pack.locations import shipped_languages
from stream_norm.text.categories import CATEGORIES
from stream_norm.text.tokens import Span
from stream_norm.words import word_types


def with_entries(normalizer, entries, **context):
    table = {key: [Candidate(*one)] for key, one in entries.items()}
    pack = normalizer.pack
    return replace(pack, lexicon=make_lexicon(table), context=replace(pack.context, **context))


def reasons(normalizer, text):
    return {step.text: step.reason for step in normalizer.explain(text).steps}


@pytest.mark.parametrize(
    ("key", "text", "method", "reason"),
    [
        ("not", "note", "lexicon", "a lost negation"),
        ("favourite", "favorite", "lexicon", "a regional or platform word"),
        ("sht", "shit", "lexicon", "a slur or an obscenity"),
        ("noting", "nothing", "rewrite", "a correct word"),
    ],
)
def test_each_guard_refuses_and_says_why(english, key, text, method, reason):
    pack = with_entries(english, {key: (text, 0.995, method)})
    assert Normalizer(pack, guards=False).normalize(key).text == text
    assert Normalizer(pack).normalize(key).edits == []
    assert reasons(Normalizer(pack), key) == {key: f"guarded: {reason}"}


def test_a_cue_tips_a_word_beside_its_neighbour_only(english):
    cues = {"zq\tfine": {"<very": 30.0, "<so": -30.0}}
    normalizer = Normalizer(with_entries(english, {"zq": ("fine", 0.5, "lexicon")}, cues=cues))
    assert normalizer.normalize("very zq and so zq").text == "very fine and so zq"


def test_a_result_shares_the_full_stop_after_it(english):
    entries = {"etc": ("etc.", 0.995, "lexicon"), "ect": ("etc.", 0.995, "lexicon")}
    normalizer = Normalizer(with_entries(english, entries))
    assert normalizer.normalize("etc and ect. and etc.").text == "etc. and etc. and etc."
    assert normalizer.normalize("etc.").edits == []


def test_a_result_has_the_writer_s_apostrophe(english):
    normalizer = Normalizer(with_entries(english, {"do'nt": ("don't", 0.995, "lexicon")}))
    assert normalizer.normalize("do’nt do'nt").text == "don’t don't"


def test_features_describe_the_word_and_its_candidate(english):
    def described(word, text):
        shortlist, rows = UnseenWords(english.pack).describe(word, False)
        return dict(zip(FEATURES, rows[list(shortlist).index(text)], strict=True))

    assert described("happinesss", "happiness")["lengthened"] == 1
    assert described("beautifuls", "beautiful")["derived"] == 1
    swapped = described("beuatiful", "beautiful")
    assert (swapped["derived"], swapped["same letters"], swapped["edits"]) == (0, 1, 1)
    assert swapped["likeness gained"] > 0


def test_a_full_cache_of_types_changes_no_result(english):
    normalizer, post = Normalizer(english.pack), "ppl thsnk u"
    before = normalizer.normalize(post)
    for number in range(word_types.CACHED_TYPES + 1):
        normalizer.editor.words.get(f"ж{number}")
    assert normalizer.normalize(post.title()).text == english.normalize(post.title()).text
    assert normalizer.normalize(post) == before


def test_confidence_is_the_calibrated_probability(english):
    pack = with_entries(english, {"zq": ("fine", 0.99, "lexicon")}, calibration={"other": [0.5, 0]})
    (edit,) = Normalizer(pack).normalize("zq").edits
    assert edit.confidence == 0.91


def test_each_category_can_be_chosen_alone(english):
    post = "tbh ppl are gonna love it, your amazing and sooo kind"
    edits = english.normalize(post).edits
    assert {edit.category for edit in edits} == {*CATEGORIES} - {"case"}
    for category in CATEGORIES:
        chosen = Normalizer(english.pack, categories=[category]).normalize(post).edits
        assert chosen == [edit for edit in edits if edit.category == category]
    with pytest.raises(SettingsError, match=r"'slang' is no category.*spelling"):
        Normalizer(english.pack, categories=["slang"])


def test_case_is_a_category_and_an_override_is_in_every_choice(load):
    normalizer = Normalizer(load("de").pack, categories=["shortening"], overrides={"mkay": "okay"})
    assert normalizer.normalize("mkay, vllt ein auto").text == "okay, vielleicht ein auto"


def test_every_word_that_stays_has_a_reason(english):
    post = "the rizz of Nkechi is qwkjzxhv, muchas gracias, ppl n/u"
    assert reasons(Normalizer(english.pack, categories=[]), post) == {
        **dict.fromkeys(["the", "rizz", "of", "is"], "correct"),
        **dict.fromkeys(["muchas", "gracias"], "foreign"),
        **dict.fromkeys(",/"),
        **dict.fromkeys("nu", "part of a longer form"),
        "Nkechi": "name",
        "qwkjzxhv": "no candidate",
        "ppl": "category not chosen",
    }
    unsure = Normalizer(english.pack, min_confidence=1)
    assert reasons(unsure, "ur dog")["ur"] == "under the minimum confidence"


@pytest.mark.parametrize("lang", shipped_languages())
def test_no_listed_result_is_changed_again(load, lang):
    words = load(lang).editor.words
    listed = (one for key in words.pack.lexicon.entries for one in words.get(key).readings)
    results = {word for one in listed if one.method == "lexicon" for word in one.symbols.split()}
    assert [word for word in results if words.get(word).settled and words.get(word).change] == []


def test_patterns_name_where_words_differ():
    assert pattern_of("aimé", "aimer") == ("*é", "*er")
    assert pattern_of("fala", "falar") == ("*a", "*ar")
    assert pattern_of("publico", "público") == ("*u*", "*ú*")


def test_a_span_of_an_unknown_kind_is_refused(english):
    with pytest.raises(BadInputError, match=r"'fax'.*user, url"):
        english.normalize("call 555", [Span(5, 8, "fax")])


def test_a_large_batch_leaves_the_collector_on(english):
    class Watching(Normalizer):
        def normalize(self, text):
            return gc.isenabled()

    assert all(Watching(english.pack).normalize_batch(["u"] * 2_000))
