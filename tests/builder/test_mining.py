from pathlib import Path
from types import SimpleNamespace

import pytest

from lexicon_builder.mining.bertaglia import diacritical_symmetry, lexical_similarity
from lexicon_builder.mining.pairs import Meanings
from lexicon_builder.recipe import read_recipe
from stream_norm.errors import SettingsError
from stream_norm.pack.parameters import Affixes
from stream_norm.pack.spelling import Spelling

RECIPES = Path(__file__).parents[2] / "conf" / "recipes"


@pytest.mark.parametrize("path", sorted(RECIPES.rglob("*.toml")), ids=lambda path: path.stem)
def test_recipe_is_valid_and_its_lists_exist(path):
    recipe = read_recipe(path)
    assert [
        one
        for one in recipe.exceptions + recipe.never + recipe.confusions + recipe.labelled
        if not one.exists()
    ] == []


def test_a_rewrite_must_keep_the_ends_of_the_word():
    with pytest.raises(SettingsError, match=r"write \^ and \$ on both sides of \['g\$', ''\]"):
        read_recipe(RECIPES / "en.toml", ['rewrites = [["g$", ""]]'])


def test_diacritics_count_as_in_the_paper():
    spelling = Spelling(read_recipe(RECIPES / "pt.toml").spelling)
    assert diacritical_symmetry("maçã", "maca", spelling) == 2
    assert lexical_similarity("maçã", "maca", spelling) == 1
    assert lexical_similarity("vc", "você", spelling) == (2 / 4) / 2


@pytest.mark.parametrize(
    ("noisy", "standard", "differ"),
    [
        ("dissatisfied", "satisfied", True),
        ("disatisfied", "satisfied", True),
        ("he", "she", True),
        ("hates", "hate", True),
        ("hatess", "hate", True),
        ("selfies", "selfie", True),
        ("satisifed", "satisfied", False),
        ("haaate", "hate", False),
    ],
)
def test_antonyms_and_inflections_are_not_spellings(noisy, standard, differ):
    recipe = read_recipe(RECIPES / "en.toml")
    known = ["satisfied", "dissatisfied", "he", "she", "hate", "hates", "hated", "selfie"]
    words = SimpleNamespace(
        spelling=Spelling(recipe.spelling),
        standard=set(known),
        targets=dict.fromkeys(known, 4.0),
        affixes=Affixes([], ["s", "d"]),
    )
    meanings = Meanings(words, recipe.negative_prefixes, recipe.negations, recipe.antonyms)
    assert meanings.differ(noisy, standard) == differ
