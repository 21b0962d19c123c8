"""Writes the next pack, and puts it through the gate."""

import shutil
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from lexicon_builder.refresh.changes import Change, changed_lexicon
from lexicon_builder.refresh.gate import Check, Gate
from lexicon_builder.refresh.recent_model import LEAST_AUTHORS, write_recent_model
from lexicon_builder.refresh.window import RecentPost
from stream_norm.normalizer import Normalizer
from stream_norm.pack.manifest import read_manifest, write_manifest
from stream_norm.pack.pack import LEXICON, RECENT_MODEL, Pack, load_pack


class Successor(NamedTuple):
    folder: Path
    pack: Pack
    checks: list[Check]
    # What became of the language model.
    model: str

    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.checks)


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
    overrides: Mapping[str, str],
    changes: list[Change],
    posts: list[RecentPost],
    least_authors: int,
    gate: Gate,
) -> Successor:
    """`plain` is the pack in `current` without its recent model. Writes beside `current`.

    A new model tips some close calls either way. That must not hold good entries back, so if
    the gate refuses it, the entries are tried alone.
    """

    def gated(folder: Path, model: str) -> Successor:
        write_manifest(folder, read_manifest(current))
        pack = load_pack(folder)
        return Successor(folder, pack, gate.check(pack, changes), model)

    entries_alone, with_model = current.with_name("entries"), current.with_name("model")
    taught = replace(plain, lexicon=changed_lexicon(plain.lexicon, changes))
    for folder in (entries_alone, with_model):
        copy_pack(current, folder)
        if changes:
            taught.lexicon.write(folder / LEXICON)
    normalizer = Normalizer(taught, overrides=overrides)
    if not write_recent_model(posts, plain, normalizer, least_authors, with_model / RECENT_MODEL):
        return gated(entries_alone, f"unchanged: an update takes {LEAST_AUTHORS:,} authors")
    whole = gated(with_model, "updated from the recent posts")
    if whole.passed:
        return whole
    failed = "; ".join(f"{one.name}: {one.detail}" for one in whole.checks if not one.passed)
    return gated(entries_alone, f"unchanged: with an update, the gate failed ({failed})")
