import pickle
import subprocess
import sys
from dataclasses import replace
from enum import Enum

import pytest

from stream_norm import Edit, Masks, Normalizer
from stream_norm.errors import BadInputError, PackError, SettingsError


def test_edits_name_span_method_and_confidence(english):
    word, user, emoticon = english.normalize("thx @bob :)").edits
    assert word._replace(confidence=None) == Edit(
        0, 3, "word", "thx", "thanks", "lexicon", category="shortening"
    )
    assert 0.9 < word.confidence <= 1
    assert user == Edit(4, 8, "user", None, "<user>")
    assert emoticon == Edit(9, 11, "emoticon", ":)", "<emoticon>", polarity="positive")


def test_tokens_are_not_masked(english):
    assert english.normalize_tokens(["@bob", "u", ":)", "alot"]) == ["@bob", "you", ":)", "a lot"]


def test_later_tokens_of_a_merge_are_empty(load):
    assert load("ar").normalize_tokens(["هو", "و", "هي"]) == ["هو", "وهي", ""]


def test_without_a_pack_it_only_masks():
    assert Normalizer(None, masks=Masks(user="")).normalize("@bob u :)").text == " u <emoticon>"


def test_guards_can_be_turned_off(english):
    pack = replace(english.pack, guards=replace(english.pack.guards, keep=["ppl"]))
    assert Normalizer(pack).normalize("nice ppl").text == "nice ppl"
    assert Normalizer(pack, guards=False).normalize("nice ppl").text == "nice people"


def test_min_confidence_trades_recall_for_precision(english):
    text = "ppl think ur right, b there 4 me"
    loose = Normalizer(english.pack, min_confidence=0).normalize(text).edits
    strict = Normalizer(english.pack, min_confidence=0.98).normalize(text).edits
    assert strict == [edit for edit in loose if edit.confidence >= 0.98]
    assert 0 < len(strict) < len(loose)


def test_overrides_win_over_lexicon_and_guards(english):
    overrides = {"u": "u", "favourite": "favorite", "new york": "NYC"}
    result = Normalizer(english.pack, overrides=overrides).normalize("u favourite new york ppl")
    assert result.text == "u favorite NYC people"


def test_other_scripts_are_romanized_only_on_request(english):
    assert Normalizer(english.pack, romanize=True).normalize("Πλάτων").text == "Platon"


def test_it_can_be_sent_to_another_process():
    copy = pickle.loads(pickle.dumps(Normalizer.load("en", masks=Masks(user="@"))))
    assert copy.normalize("thx @bob").text == "thanks @"


def test_language_tag_may_have_a_region():
    assert Normalizer.load("EN-gb").lang == "en"


def test_errors_name_their_cause(english):
    with pytest.raises(PackError, match=r"'xx'.*en"):
        Normalizer.load("xx")
    with pytest.raises(SettingsError, match="min_confidence is 90"):
        Normalizer(english.pack, min_confidence=90)
    with pytest.raises(BadInputError, match="100,001 characters"):
        english.normalize("a" * 100_001)
    with pytest.raises(TypeError, match="not float"):
        english.normalize(float("nan"))
    with pytest.raises(TypeError, match="several posts"):
        english.normalize_batch("one post")


def test_library_imports_neither_faust_nor_gensim():
    script = (
        "import sys; from stream_norm import Normalizer; Normalizer.load('en').normalize('u');"
        "print(sorted({'faust', 'gensim', 'lightgbm'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


def test_explanation_marks_the_path_that_normalize_takes(english):
    text = "i love ur ﬁne dog @bob"
    explanation = english.explain(text)
    assert explanation.text == english.normalize(text).text
    assert " ".join(step.result for step in explanation.steps) == explanation.text
    options = {option.text: option for option in explanation.steps[2].options}
    assert {text for text, option in options.items() if option.chosen} == {"your"}
    assert options["your"].posterior > options["your"].prior > options["you're"].posterior
    assert [option.method for option in explanation.steps[3].options] == ["transliteration"]


def test_unknown_words_leave_out_names_and_known_slang(english):
    assert english.unknown_words("u saw Zxqwv and zxqwv @zxqwv") == (["zxqwv"], 5)


def test_freeing_a_chunk_of_many_tokens_leaves_the_heap_whole():
    script = "from stream_norm import Normalizer; Normalizer.load('en').normalize('😂' * 20_000)"
    assert subprocess.run([sys.executable, "-X", "dev", "-c", script]).returncode == 0


def test_arguments_need_not_have_the_exact_type(english):
    post = Enum("Post", {"THANKS": "thx u"}, type=str).THANKS
    normalizer = Normalizer(english.pack, guards=1, min_confidence=0, overrides={"U": "u"})
    assert normalizer.normalize(post).text == "thanks u"
    assert normalizer.normalize_tokens(iter(["thx"])) == ["thanks"]
    with pytest.raises(SettingsError, match="'um' is blank"):
        Normalizer(english.pack, overrides={"um": " "})


def test_a_greek_word_has_one_key_in_any_case(english):
    normalizer = Normalizer(english.pack, overrides={"οδος": "street"})
    assert normalizer.normalize("Οδος οδος ΟΔΟΣ").text == "Street street STREET"


def test_the_letter_apostrophe_counts_as_an_apostrophe(load):
    assert load("en").normalize("i donʼt know").edits == []
    assert load("fr").normalize("je vais à lʼecole").text == "je vais à lʼécole"


def test_a_wrongly_decoded_apostrophe_does_not_part_a_word(load):
    assert load("en").normalize("I\x92ve learnt that").edits == []
    assert load("fr").normalize("on dirait qu\x92une langue").edits == []
