"""What each method adds in each language: ERR, ignoring case, with guards off.

Usage: python benchmarks/methods.py DATA [LANG ...]
"""

import sys
from pathlib import Path

from corpora import print_heading, print_row, recipe_of

from lexicon_builder.build import read_gold
from lexicon_builder.commands.options import DEFAULT_CACHE
from lexicon_builder.fitting import fit_pack
from lexicon_builder.scoring import Score, caseless_lookup, splits, words_of
from lexicon_builder.sources.labels import read_norm
from lexicon_builder.study import Study
from stream_norm import Normalizer

# The lists are evidence here, as in the research recipes, and not the last word.
RESEARCH = ["obey_exceptions = false", "confusions = []", "labelled = []"]
NO_LABELS = ["gold = []", "exceptions = []"]
STEPS = {
    "Jurish alone": [*NO_LABELS, 'without = ["bertaglia", "htait"]'],
    "+ both miners": NO_LABELS,
    "+ exception lexicon": ["gold = []"],
    "+ gold": [],
}


def error_reduction(system, posts):
    return Score().add(system, posts, ignore_case=True).error_reduction


def miner_alone(study, method, posts):
    pairs = study.mined.pairs
    study.mined.pairs = {method: pairs[method]}
    table = {noisy: pair.standard for noisy, pair in study.mined.trusted().items()}
    study.mined.pairs = pairs
    return error_reduction(caseless_lookup(table), posts)


def main(data, *languages):
    data = Path(data)
    sets = {
        "en": ("multilexnorm/en", data / "multilexnorm/en/dev.norm"),
        "de": ("multilexnorm/de", None),
        "fr": ("fr", data / "gold/fr/pmumt.norm"),
        "pt": ("pt", data / "gold/pt/ugcnormal-buscape.norm"),
        "ar": ("ar", data / "gold/ar/zaebuc.dev.norm"),
    }
    print_heading("Language", "Bertaglia alone", "Htait alone", *STEPS)
    for lang in languages or sets:
        name, path = sets[lang]
        gold = read_gold(recipe_of(name), data)
        if path is None:
            gold[0], posts = next(splits(gold[0]))
        else:
            posts = read_norm(path)
        cells = []
        for changes in STEPS.values():
            if not changes and not gold:
                cells.append("-")
                continue
            study = Study(recipe_of(name, *RESEARCH, *changes), data, DEFAULT_CACHE)
            pack = fit_pack(study, [] if changes else gold, words_of(posts, study.words.spelling))
            cells.append(error_reduction(Normalizer(pack, guards=False).normalize_tokens, posts))
        print_row(lang, *[miner_alone(study, m, posts) for m in ("bertaglia", "htait")], *cells)


if __name__ == "__main__":
    main(*sys.argv[1:])
