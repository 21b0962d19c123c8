"""Writes the next pack, and puts it through the gate."""

import shutil
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from lexicon_builder.refresh.changes import Change, changed_lexicon
from lexicon_builder.refresh.gate import Check, Gate, Trial, changed_keys, unless
from lexicon_builder.refresh.options import Options
from lexicon_builder.refresh.recent_model import LEAST_AUTHORS, write_recent_model
from lexicon_builder.refresh.service import Lists
from lexicon_builder.refresh.window import RecentPost
from stream_norm.pack.manifest import read_manifest, write_manifest
from stream_norm.pack.pack import LEXICON, RECENT_MODEL, Pack, load_pack


class Successor(NamedTuple):
    folder: Path
    pack: Pack
    trial: Trial
    # What became of the language model.
    model: str

    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.trial.checks)


def copy_pack(source: Path, folder: Path) -> None:
    """Copy the files that the manifest lists, and seal them again."""
    manifest = read_manifest(source)
    folder.mkdir(exist_ok=True)
    for name in manifest.checksums:
        shutil.copyfile(source / name, folder / name)
    write_manifest(folder, manifest)


def make_successor(
    current: Path,
    plain: Pack,
    lists: Lists,
    changes: list[Change],
    posts: list[RecentPost],
    options: Options,
    gate: Gate,
) -> Successor:
    """`plain` is the pack in `current` without its recent model. Writes beside `current`.

    A new model tips some close calls either way. Planted errors show what it mends, but only gold
    shows what it spoils. So it must do well on both, and it never holds good entries back.
    """

    def gated(folder: Path, model: str) -> Successor:
        write_manifest(folder, read_manifest(current))
        pack = load_pack(folder)
        supported = support(changed_keys(plain, pack), changes, options)
        return Successor(folder, pack, gate.check(pack, supported), model)

    entries_alone, with_model = current.with_name("entries"), current.with_name("model")
    taught = replace(plain, lexicon=changed_lexicon(plain.lexicon, changes))
    for folder in (entries_alone, with_model):
        copy_pack(current, folder)
        if changes:
            taught.lexicon.write(folder / LEXICON)
    if not options.gold:
        return gated(entries_alone, "unchanged: an update takes --gold, to be checked on")
    path = with_model / RECENT_MODEL
    if not write_recent_model(posts, plain, lists.over(taught), options.least_authors, path):
        return gated(entries_alone, f"unchanged: an update takes {LEAST_AUTHORS:,} authors")
    whole = gated(with_model, "updated from the recent posts")
    if whole.passed and whole.trial.is_better:
        return whole
    checks = whole.trial.checks
    if failed := "; ".join(f"{one.name}: {one.detail}" for one in checks if not one.passed):
        return gated(entries_alone, f"unchanged: with an update, the gate failed ({failed})")
    return gated(entries_alone, "unchanged: an update was not measurably more accurate")


def support(keys: set[str], changes: list[Change], options: Options) -> Check:
    least = options.least_authors
    supported = {change.noisy for change in changes if len(change.uses.authors) >= least}
    faults = [f"{key} has too few authors" for key in sorted(keys - supported)]
    detail = f"each change has distinct posts from at least {least} authors"
    if options.trust_anonymous:
        detail += ", where a post with no author counts as one"
    return unless("Support", faults, detail)
