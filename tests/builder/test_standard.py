import json

import numpy as np
import pytest

from lexicon_builder.code_digest import code_digest
from lexicon_builder.confusions.regression import Uses, learn_contrast
from lexicon_builder.provenance import recipe_hashes
from lexicon_builder.recipe import read_recipe
from lexicon_builder.sources.labelled import Label, LabelledPost, as_gold, post_hash, read_labelled
from lexicon_builder.sources.labels import UNSURE
from lexicon_builder.span_scoring import span_score
from stream_norm import Edit
from stream_norm.errors import BadInputError
from stream_norm.tables.weights import make_weights

POST = LabelledPost(
    "u r l'ecole, a lot ok!",
    [Label(0, 1, ["you"], False), Label(4, 11, ["l'école"], False), Label(19, 21, ["okay"], True)],
)


def word(start, end, to):
    return Edit(start, end, "word", POST.text[start:end], to)


def test_edits_may_be_cut_otherwise_than_the_labels():
    score = span_score([POST], [[word(6, 11, "école"), word(19, 21, "Okay")]])
    assert (score.needed, score.made, score.right, score.broken) == (2, 1, 1, 0)


def test_wrong_edits_are_charged():
    score = span_score([POST], [[word(0, 1, "up"), word(2, 3, "are"), word(19, 21, "oak")]])
    assert (score.needed, score.made, score.right, score.broken) == (2, 3, 0, 2)


def test_an_optional_edit_is_no_evidence():
    gold = dict(as_gold(POST))
    assert (gold["u"], gold["l'ecole"], gold[","], gold["ok"]) == ("you", "l'école", ",", UNSURE)


def test_labels_find_their_posts_by_hash(tmp_path):
    path, edit = tmp_path / "labels.jsonl", {"start": 0, "end": 1, "to": ["you"]}
    rows = [{"post": post_hash(text), "edits": [edit]} for text in ("u there", "u gone")]
    path.write_text("\n".join(map(json.dumps, rows)))
    assert read_labelled([path], ["u there"]) == [("u there", [Label(0, 1, ["you"], False)])]
    path.write_text('{"text": "u"}')
    with pytest.raises(BadInputError, match="line 1"):
        read_labelled([path])


def test_a_contrast_finds_how_often_its_words_are_confused():
    random = np.random.default_rng(0)

    def uses(raw_cues, clean_cues):
        cues = np.concatenate([raw_cues, clean_cues])[:, None]
        return Uses(cues, np.arange(len(cues)) < len(raw_cues), 1.0)

    def contexts(first, count):
        return random.integers(first, first + 20, count)

    # A fifth of those who mean the second word write the first.
    first = uses(np.concatenate([contexts(0, 3000), contexts(20, 600)]), contexts(0, 2000))
    learned = learn_contrast(first, uses(contexts(20, 2400), contexts(20, 2000)), True, (0, 0))
    assert learned.rates == pytest.approx((0, 0.2), abs=0.04)
    evidence = learned.weights + learned.bias
    assert evidence[learned.cues < 20].max() < -2 < 2 < evidence[learned.cues >= 20].min()


def test_a_table_of_weights_gives_back_nearly_all_and_invents_few():
    random = np.random.default_rng(0)
    keys, weights = random.integers(0, 2**62, 10_000), random.integers(1, 60, 5_000)
    found = np.array(list(map(make_weights(keys[:5_000], weights).get, keys.tolist())))
    assert (found[:5_000] == weights).mean() > 0.94
    assert (found[5_000:] != 0).mean() < 0.005


def test_hashes_follow_a_recipe_s_values_and_lists_but_not_its_comments(data, tmp_path):
    def hashes(recipe, never):
        (tmp_path / "recipe.toml").write_text(recipe)
        (tmp_path / "never.txt").write_text(never)
        return recipe_hashes(read_recipe(tmp_path / "recipe.toml"))

    recipe = (data / "recipe.toml").read_text()
    assert hashes(f"# A note.\n{recipe}", "a") == hashes(recipe, "a")
    assert hashes(recipe, "b") != hashes(recipe, "a") != hashes(recipe.replace("50", "51"), "a")


def test_a_stage_is_keyed_by_all_the_code_that_it_imports(tmp_path, monkeypatch):
    from lexicon_builder import code_digest as module

    def digest(**files):
        (tmp_path / "stream_norm").mkdir(exist_ok=True)
        for name, source in files.items():
            (tmp_path / "stream_norm" / f"{name}.py").write_text(source)
        module._source.cache_clear()
        return code_digest.__wrapped__("stream_norm.stage")

    monkeypatch.setattr(module, "_ROOT", tmp_path)
    first = digest(stage="from stream_norm import near", near="import stream_norm.far", far="a = 1")
    assert digest(other="b = 1") == first != digest(far="a = 2")
    module._source.cache_clear()
