"""Does a refresh keep every gold set's score, and does it learn to leave a new source's jargon?

Each language is refreshed on the posts that its pack was built without. Portuguese is also
refreshed on the text of DANTEStocks, a source of stock-market tweets that its pack has never seen.
That source's gold then says which edits are wrong. Each post counts as an author.

The run `planted` puts invented spellings into the English posts, as refresh.py does.
The run `bluesky` needs `--packs` with an English pack that was built without raw/en/bluesky*, such
as that of release 0.1.0. It counts the edits to the words in bluesky_jargon.txt.
"""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

from corpora import held_out, labelled, print_heading, print_row
from harm import word_edits
from plantings import invent, plant

from lexicon_builder.adapt.answers import text_of
from lexicon_builder.refresh.cycle import make_outcome
from lexicon_builder.refresh.options import Options
from lexicon_builder.refresh.report import write_report
from lexicon_builder.refresh.service import Lists
from lexicon_builder.refresh.state import State
from lexicon_builder.refresh.successor import copy_pack
from lexicon_builder.refresh.window import RecentPost, Window
from lexicon_builder.scoring import Score, as_live_text
from lexicon_builder.sources.census import LEAST_POSTS
from lexicon_builder.sources.corpus import distinct_posts
from lexicon_builder.sources.labelled import read_labelled
from lexicon_builder.sources.labels import read_norm
from lexicon_builder.span_scoring import span_score, verdicts
from stream_norm import Normalizer
from stream_norm.list_files import list_lines
from stream_norm.pack.locations import shipped_languages, shipped_pack
from stream_norm.pack.spelling import word_key

GOLD = {
    "en": ["standard.jsonl", "rocs-mt.norm", "ewt.dev.norm"],
    "de": ["empirist-cmc.train.norm"],
    "pt": ["standard.jsonl", "ugcnormal-buscape.norm", "dantestocks.dev.norm"],
    "fr": ["pmumt.norm"],
    "ar": ["zaebuc.dev.norm"],
}
PLANTED_USES, SEED = 40, 3


def refreshed(folder, lang, posts, report):
    window = Window(b"", len(posts))
    for number, post in enumerate(posts):
        window.add(RecentPost(post, str(number)))
    with tempfile.TemporaryDirectory() as scratch:
        options, current = Options(lang, Path(scratch), report=report), Path(scratch, "current")
        copy_pack(folder, current)
        outcome = make_outcome(current, Lists(), State(window), {}, options)
        write_report(outcome, options)
    print(f"\n{lang}, {len(window):,} posts. {outcome.verdict}: {outcome.totals}; {outcome.effect}")
    print(f"Language model {outcome.successor.model}")
    return Normalizer(outcome.successor.pack)


def on_spans(normalizer, posts):
    """The score, and the places of the right edits."""
    edits = [normalizer.normalize(post.text).edits for post in posts]
    right = {
        (number, edit.start)
        for number, (post, made) in enumerate(zip(posts, edits, strict=True))
        for verdict in verdicts(post, made)
        for edit in verdict.edits * verdict.is_right
    }
    return span_score(posts, edits), right


def results(normalizer, posts):
    """Each token's place, with the token, its gold and its result."""
    system = as_live_text(normalizer)
    for number, post in enumerate(posts):
        for place, (pair, result) in enumerate(
            zip(post, system([one for one, _ in post]), strict=True)
        ):
            yield (number, place), *map(word_key, (*pair, result))


def on_tokens(normalizer, posts):
    found = results(normalizer, posts)
    right = {place for place, token, gold, result in found if token != gold == result}
    return Score().add(as_live_text(normalizer), posts, ignore_case=True), right


def gold_table(data, lang, both):
    sets = {"labelled posts": (on_spans, labelled(data, lang))}
    for name in GOLD[lang]:
        path = data / "gold" / lang / name
        is_spans = path.suffix == ".jsonl"
        sets[name] = (on_spans, read_labelled([path])) if is_spans else (on_tokens, read_norm(path))
    print_heading("Gold", "ERR before", "After", "Right edits", "Lost")
    for name, (score, posts) in sets.items():
        (old, right), (new, still) = (score(one, posts) for one in both)
        errs = [f"{one.error_reduction:.2f}" for one in (old, new)]
        print_row(name, *errs, len(right), len(right - still))


def jargon_table(posts, both):
    """Jargon is what several posts have, the gold never changes, and the pack takes for no word."""
    counts = Counter(key for post in posts for key in {word_key(token) for token, _ in post})
    changed = {
        word_key(token) for post in posts for token, to in post if word_key(token) != word_key(to)
    }
    pack = both[0].pack
    wrong = [
        Counter(
            token
            for _, token, _, result in results(one, posts)
            if result != token and token not in changed and not pack.vocabulary.is_word(token)
        )
        for one in both
    ]
    print_heading("Wrong edits to non-words that the gold leaves", "Before", "After")
    for least in (1, LEAST_POSTS, Options.least_authors):
        totals = [sum(n for key, n in one.items() if counts[key] >= least) for one in wrong]
        print_row(f"in {least} or more posts", *totals)
    print("Still edited:", *[f"{key} ({n})" for key, n in wrong[1].most_common(30)])


def listed_jargon_table(posts, both):
    path = Path(__file__).with_name("bluesky_jargon.txt")
    jargon = {line for _, line in list_lines(path)}
    made = [
        Counter(
            key for edit in word_edits(one, posts) if (key := word_key(edit.original)) in jargon
        )
        for one in both
    ]
    print(f"\nEdits to its names and jargon: {made[0].total()} before, {made[1].total()} after")
    print("Still edited:", *[f"{key} ({n})" for key, n in made[1].most_common()])


def planted(folder, posts, report):
    spellings = invent(posts, Normalizer.load(pack=folder), 100, PLANTED_USES, SEED)
    after = refreshed(folder, "en", plant(posts, spellings, PLANTED_USES, SEED)[0], report)
    found = {noisy: after.pack.lexicon.candidates(noisy) for noisy in spellings}
    right = sum(entry[0].text == spellings[noisy] for noisy, entry in found.items() if entry)
    wrong = sum(map(bool, found.values())) - right
    print(f"Of {len(spellings)} planted spellings, {right} are learned and {wrong} wrongly")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("runs", nargs="*", help="languages, finance, planted or bluesky")
    parser.add_argument("--packs", type=Path, help="a folder of packs, if not the shipped ones")
    parser.add_argument("--reports", type=Path, default=Path("build/refresh-gain"))
    options = parser.parse_args()
    data = options.data
    for run in options.runs or [*shipped_languages(), "finance", "planted"]:
        lang = {"finance": "pt", "bluesky": "en", "planted": "en"}.get(run, run)
        folder = options.packs / lang if options.packs else shipped_pack(lang)
        if run == "planted":
            planted(folder, held_out(data, lang), options.reports / f"{run}.html")
            continue
        paths = sorted(data.glob("gold/pt/dantestocks.*.norm")) if run == "finance" else []
        source = [post for path in paths for post in read_norm(path)]
        recent = sorted(data.glob("raw/en/bluesky*")) if run == "bluesky" else []
        posts = [post for _, _, post in distinct_posts(recent)]
        posts = posts or list(map(text_of, source)) or held_out(data, lang)
        after = refreshed(folder, lang, posts, options.reports / f"{run}.html")
        both = Normalizer.load(pack=folder), after
        gold_table(data, lang, both)
        if source:
            jargon_table(source, both)
        if recent:
            listed_jargon_table(posts, both)


if __name__ == "__main__":
    main()
