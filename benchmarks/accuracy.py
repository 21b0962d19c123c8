"""The shipped packs with default settings, beside SymSpell and a lookup, on text they never saw.

Usage: python benchmarks/accuracy.py DATA [LANG ...]
"""

import sys
from collections import defaultdict
from pathlib import Path
from statistics import mean

import planted
from baselines import lookup, symspell
from corpora import held_out, labelled, print_heading, print_row

from lexicon_builder.scoring import Score, as_live_text
from lexicon_builder.sources.labelled import read_labelled
from lexicon_builder.sources.labels import read_norm
from lexicon_builder.span_scoring import span_score, verdicts
from stream_norm import Normalizer
from stream_norm.pack.locations import shipped_languages

GOLD = {
    "en": ["standard.jsonl", "rocs-mt.norm", "ewt.dev.norm"],
    "pt": ["standard.jsonl", "ugcnormal-buscape.norm"],
    "fr": ["pmumt.norm"],
    "ar": ["zaebuc.dev.norm"],
}
PEERS = ("SymSpell", "Lookup")
BANDS = [(0.5, 0.7), (0.7, 0.85), (0.85, 0.95), (0.95, 1.01)]
COMMONEST_SETS = 10


def on_spans(system, posts):
    return span_score(posts, (system.normalize(post.text).edits for post in posts))


def on_file(system, path):
    if path.suffix == ".jsonl":
        return on_spans(system, read_labelled([path]))
    return Score().add(as_live_text(system), read_norm(path), ignore_case=True)


def gold_table(data, systems):
    print_heading("Gold", "Errors", "ERR", "Precision", "Recall", *[f"{p}'s ERR" for p in PEERS])
    for lang, three in systems.items():
        paths = {f"{lang}/{name}": data / "gold" / lang / name for name in GOLD.get(lang, [])}
        rows = {name: [on_file(one, path) for one in three] for name, path in paths.items()}
        posts = labelled(data, lang)
        rows[f"{lang}, {len(posts)} labelled posts"] = [on_spans(one, posts) for one in three]
        for name, (ours, *peers) in rows.items():
            figures = ours.error_reduction, ours.precision, ours.recall
            print_row(name, ours.needed, *figures, *[one.error_reduction for one in peers])


def mended(system, errors):
    return 100 * mean(one.is_mended_by(system.normalize(one.text).edits) for one in errors)


def planted_table(data, systems):
    confused = f"Confusions: the {COMMONEST_SETS} commonest sets", "All sets (words)"
    print_heading("Language", "Typos", "Mended, %", *PEERS, *confused)
    for lang, three in systems.items():
        prose, clean = planted.prose(data, lang), held_out(data, lang, "clean")
        typos = planted.typos(data, lang, prose or clean)
        common, every = (
            [
                mended(three[0], uses)
                for uses in planted.confusions(lang, prose + clean, most).values()
            ]
            for most in (COMMONEST_SETS, None)
        )
        rates = [mended(one, typos) for one in three]
        print_row(lang, len(typos), *rates, mean(common), f"{mean(every):.1f} ({len(every)})")


def confidence_table(data, systems):
    outcomes = defaultdict(list)
    for lang, (normalizer, *_) in systems.items():
        for post in labelled(data, lang) + read_labelled(data.glob(f"gold/{lang}/standard.jsonl")):
            for verdict in verdicts(post, normalizer.normalize(post.text).edits, ignore_case=False):
                for edit in verdict.edits:
                    blind = verdict.result.lower() in map(str.lower, verdict.accepted)
                    outcome = edit.confidence, verdict.is_right if edit.method == "case" else blind
                    outcomes[lang].append(outcome)
    outcomes["all"] = [outcome for some in outcomes.values() for outcome in some]
    print_heading("Stated / right, % (edits)", *[f"{low} to {min(high, 1)}" for low, high in BANDS])
    for name, found in outcomes.items():
        bands = [[one for one in found if low <= one[0] < high] for low, high in BANDS]
        print_row(name, *map(band_cell, bands))


def band_cell(outcomes):
    if not outcomes:
        return "-"
    stated, right = (100 * mean(column) for column in zip(*outcomes, strict=True))
    return f"{stated:.0f} / {right:.0f} ({len(outcomes)})"


def main(data, *languages):
    systems = {
        lang: (Normalizer.load(lang), symspell(data, lang), lookup(lang))
        for lang in languages or shipped_languages()
    }
    for table in (gold_table, planted_table, confidence_table):
        table(Path(data), systems)


if __name__ == "__main__":
    main(*sys.argv[1:])
