"""What differs between two packs."""

from collections.abc import Iterator
from pathlib import Path

from stream_norm.pack.manifest import read_manifest
from stream_norm.pack.pack import Pack
from stream_norm.pipeline.local_lexicons import pack_folders
from stream_norm.service.errors import LexiconError
from stream_norm.service.lexicons.fleet import fetch_release, read_state
from stream_norm.service.lexicons.validation import load_checked
from stream_norm.settings import Settings


def find_pack(settings: Settings, lang: str, name: str, scratch_folder: Path) -> Path:
    """`name` is current, previous, local, a version or a folder."""
    if name not in ("current", "previous", "local") and Path(name).is_dir():
        return Path(name)
    local = pack_folders(settings.lexicon_dir).get(lang)
    releases = [] if name == "local" else read_state(settings).releases().get(lang, [])
    for index, release in enumerate(releases):
        if name == release.version or (name, index) in (("current", 0), ("previous", 1)):
            return fetch_release(settings, release, scratch_folder)
    if local and name in ("current", "previous", "local", read_manifest(local).version):
        return local
    raise LexiconError(
        f"there is no pack {name!r} for {lang}; "
        "give a folder, or a version that `stream-norm lexicon list` shows"
    )


def compare(old_folder: Path, new_folder: Path) -> Iterator[str]:
    """A line for each word whose likeliest replacement differs, between a heading and a total."""
    old, new = load_checked(old_folder), load_checked(new_folder)
    yield f"{old.version} -> {new.version}"
    before, after = _replacements(old), _replacements(new)
    changed = 0
    for key in sorted(before.keys() | after.keys()):
        if key not in before:
            yield f"+ {key}\t{after[key]}"
        elif key not in after:
            yield f"- {key}\t{before[key]}"
        elif before[key] != after[key]:
            changed += 1
            yield f"~ {key}\t{before[key]} -> {after[key]}"
    old_files, new_files = read_manifest(old_folder).checksums, read_manifest(new_folder).checksums
    files = sorted({name for name, _ in old_files.items() ^ new_files.items()})
    yield (
        f"{len(after.keys() - before.keys()):,} added, {changed:,} changed, "
        f"{len(before.keys() - after.keys()):,} dropped; "
        f"files that differ: {', '.join(files) or 'none'}"
    )


def _replacements(pack: Pack) -> dict[str, str]:
    candidates = ((key, pack.lexicon.candidates(key)) for key in pack.lexicon.entries)
    return {
        key: max(found, key=lambda one: one.probability).text for key, found in candidates if found
    }
