import pytest

from lexicon_builder.recipe import read_recipe
from lexicon_builder.scoring import Score, lookup
from lexicon_builder.sources.corpus import fingerprint
from lexicon_builder.sources.labels import count_labels, read_dictionaries
from lexicon_builder.sources.preparation import prepare_texts
from stream_norm.errors import BadInputError


def test_a_retweet_has_its_original_s_fingerprint():
    assert fingerprint("RT @a: So good! http://t.co/1") == fingerprint("so good")
    assert fingerprint("so good") != fingerprint("so bad")


def test_held_out_posts_are_not_learned_from(data):
    texts = prepare_texts(read_recipe(data / "recipe.toml"), data, data / "cache")
    held = set(texts.lines("held-out-posts"))
    assert len(held) == 50
    assert held.isdisjoint(texts.lines("raw"))
    measured = set(map(fingerprint, texts.lines("held-out-clean")))
    assert measured
    assert measured.isdisjoint(map(fingerprint, [*texts.lines("clean"), *texts.lines("tuning")]))


def test_a_merge_is_counted_against_the_times_it_was_not_made():
    posts = [[("Every", "Everyone"), ("one", "")], [("every", "every"), ("one", "one")]]
    assert count_labels(posts, {"every one"})["every one"] == {"everyone": 1, "every one": 1}


def test_dictionary_reads_as_a_spreadsheet_saves_it(tmp_path):
    path = tmp_path / "pairs.csv"
    path.write_bytes(
        b'\xef\xbb\xbfnoisy,standard\r\nU ,you\r\n,\r\nur,your,3\r\nur,"you\'re",1\r\n'
    )
    assert read_dictionaries([path]) == {"u": {"you": 1}, "ur": {"your": 0.75, "you're": 0.25}}


def test_bad_dictionary_line_is_named(tmp_path):
    path = tmp_path / "pairs.tsv"
    path.write_text("u\tyou\nur your\n")
    with pytest.raises(BadInputError, match="line 2"):
        read_dictionaries([path])


def test_error_reduction_charges_for_broken_words_only():
    post = [("u", "you"), ("r", "are"), ("gr8", "great"), ("m8", "mate"), ("ok", "ok")]
    score = Score().add(lookup({"u": "you", "r": "are", "gr8": "grate", "ok": "oak"}), [post])
    assert (score.error_reduction, score.precision, score.recall) == (25, 50, 50)
