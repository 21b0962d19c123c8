"""Copies of the English pack that differ in one word."""

import shutil

from stream_norm.pack.lexicon import Candidate, Lexicon, make_lexicon, read_lexicon
from stream_norm.pack.locations import shipped_pack
from stream_norm.pack.manifest import read_manifest, write_manifest

MARKER = "zqxv"


def marked_pack(folder, word, lang="en"):
    """Write a pack in which MARKER becomes `word`, and return its version."""
    shutil.copytree(shipped_pack("en"), folder, dirs_exist_ok=True)
    path = folder / "lexicon.tsv.gz"
    added = make_lexicon({MARKER: [Candidate(word, 1.0, "lexicon")]})
    Lexicon([*read_lexicon(path).entries.values(), *added.entries.values()]).write(path)
    return write_manifest(folder, read_manifest(shipped_pack("en"))._replace(lang=lang)).version
