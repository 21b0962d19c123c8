"""Scoring a recipe on its own gold, split so that no post is scored after being learned."""

from pathlib import Path

from lexicon_builder.build import read_gold
from lexicon_builder.fitting import fit_pack
from lexicon_builder.recipe import Recipe
from lexicon_builder.scoring import Score, most_frequent_replacement, splits, words_of
from lexicon_builder.study import Study
from stream_norm.errors import SettingsError
from stream_norm.normalizer import Normalizer


def cross_validate(recipe: Recipe, data: Path, cache: Path) -> dict[str, Score]:
    """Scores over the folds of the recipe's first gold. Only what depends on gold is refitted."""
    if not recipe.gold:
        raise SettingsError(f"the recipe for {recipe.lang} names no gold to cross-validate on")
    main, *others = read_gold(recipe, data)
    study = Study(recipe, data, cache)
    scores = {"MFR": Score(), "guards off": Score(), "guards on": Score()}
    for training, scored in splits(main):
        pack = fit_pack(study, [training, *others], only=words_of(scored, study.words.spelling))
        scores["MFR"].add(most_frequent_replacement(training), scored)
        scores["guards off"].add(Normalizer(pack, guards=False).normalize_tokens, scored)
        scores["guards on"].add(Normalizer(pack).normalize_tokens, scored)
    return scores
