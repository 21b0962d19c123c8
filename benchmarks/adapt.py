"""What `lexicon-builder adapt` gains on gold that it has not seen, and what it does to edited text.

`--finance` is the folder of a pack built from conf/recipes/pt-finance.toml, to compare with.
`--show` lists the edits that an adapted pack adds to edited text.
"""

import argparse
import sys
import tempfile
from collections import Counter
from pathlib import Path

from corpora import held_out, print_heading, print_row
from harm import word_edits
from timing import command_cost

from lexicon_builder.scoring import Score, as_live_text
from lexicon_builder.sources.labels import read_norm
from stream_norm import Normalizer
from stream_norm.pack.locations import shipped_pack

FINANCE_POSTS = 500


def error_reduction(normalizer, posts):
    return Score().add(as_live_text(normalizer), posts, ignore_case=True).error_reduction


def within_reach(normalizer, taught, scored):
    """The ERR that would be gained if every mistake that a taught post also shows were mended."""
    shown = {(token.lower(), gold.lower()) for post in taught for token, gold in post}
    system, mistakes, errors = as_live_text(normalizer), 0, 0
    for post in scored:
        for (token, gold), result in zip(post, system([one for one, _ in post]), strict=True):
            errors += token.lower() != gold.lower()
            mistakes += result.lower() != gold.lower() and (token.lower(), gold.lower()) in shown
    return 100 * mistakes / errors


def edits_to(normalizer, lines):
    return Counter(f"{edit.original}>{edit.to}" for edit in word_edits(normalizer, lines))


def measure(name, pack, taught, scored, prose, show):
    with tempfile.TemporaryDirectory() as scratch:
        file, out = Path(scratch, "corrections.norm"), Path(scratch, "pack")
        posts = ["".join(f"{token}\t{gold}\n" for token, gold in post) for post in taught]
        file.write_text("\n".join(posts), encoding="utf-8")
        program = Path(sys.executable).with_name("lexicon-builder")
        cost = command_cost([program, "adapt", file, "--pack", pack, "--out", out], stdout=2)
        both = [Normalizer.load(pack=folder) for folder in (pack, out)]
    edits = [edits_to(one, prose) for one in both]
    if show:
        print(dict(edits[1] - edits[0]), file=sys.stderr)
    words = sum(len(line.split()) for line in prose)
    rates = [f"{1000 * one.total() / words:.2f}" for one in edits]
    errs = [error_reduction(one, scored) for one in both]
    print_row(name, len(taught), *errs, within_reach(both[0], taught, scored), *rates, cost.cpu)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--finance", type=Path)
    parser.add_argument("--packs", type=Path, help="a folder with en and pt, if not the shipped")
    parser.add_argument("--show", action="store_true")
    options = parser.parse_args()
    data, show = options.data, options.show
    english, portuguese = (
        options.packs / lang if options.packs else shipped_pack(lang) for lang in ("en", "pt")
    )
    edited = "Edits in 1,000 edited words, before", "After"
    print_heading(
        "Taught, scored", "Posts", "ERR before", "After", "Most to gain", *edited, "CPU seconds"
    )
    rocs, prose = read_norm(data / "gold/en/rocs-mt.norm"), held_out(data, "en", "clean")
    half = len(rocs) // 2
    for name, taught, scored in [
        ("even sentences, odd", rocs[::2], rocs[1::2]),
        ("odd sentences, even", rocs[1::2], rocs[::2]),
        ("first half, second", rocs[:half], rocs[half:]),
    ]:
        measure(f"RoCS-MT: {name}", english, taught, scored, prose, show)
    train, dev = (read_norm(data / f"gold/pt/dantestocks.{one}.norm") for one in ("train", "dev"))
    taught, prose = (
        train[:: len(train) // FINANCE_POSTS][:FINANCE_POSTS],
        held_out(data, "pt", "prose"),
    )
    measure("DANTEStocks: train, dev", portuguese, taught, dev, prose, show)
    if options.finance:
        built = error_reduction(Normalizer.load(pack=options.finance), dev)
        print_row("The `pt-finance` build, dev", len(train), "", built, *[""] * 4)


if __name__ == "__main__":
    main()
