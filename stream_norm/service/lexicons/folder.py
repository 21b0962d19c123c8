"""The last good reading of the names and of each language in the lexicon folder."""

from pathlib import Path
from typing import NamedTuple

from stream_norm.errors import PackError, StreamNormError
from stream_norm.pack.locations import MANIFEST
from stream_norm.pack.manifest import read_manifest
from stream_norm.pack.pack import Pack
from stream_norm.pipeline.local_lexicons import (
    local_names,
    local_overrides,
    override_languages,
    pack_folders,
)
from stream_norm.service.lexicons.validation import load_checked


class LocalLexicon(NamedTuple):
    pack: Pack | None
    pack_files: list[Path]
    overrides: dict[str, str]


class LocalLexicons(NamedTuple):
    """`problems` says why the names or some languages are as they were before the last reading."""

    by_language: dict[str, LocalLexicon]
    names: list[str]
    problems: list[str]


def read_folder(lexicon_dir: Path | None, last: LocalLexicons) -> LocalLexicons:
    """A language's pack and overrides change together or not at all."""
    folders, before = pack_folders(lexicon_dir), last.by_language
    try:
        found = LocalLexicons(dict(before), local_names(lexicon_dir), [])
    except StreamNormError as error:
        found = LocalLexicons(dict(before), last.names, [str(error)])
    for lang in sorted({*folders, *override_languages(lexicon_dir), *before}):
        try:
            pack, files = _read_pack(folders.get(lang), before.get(lang))
            overrides = local_overrides(lexicon_dir, lang, pack)
        except (StreamNormError, OSError) as error:
            found.problems.append(str(error))
        else:
            found.by_language[lang] = LocalLexicon(pack, files, overrides)
    return found


def _read_pack(folder: Path | None, before: LocalLexicon | None) -> tuple[Pack | None, list[Path]]:
    for path in before.pack_files if before else []:
        if path.exists() and not path.with_name(MANIFEST).exists():
            raise PackError(
                f"{path.with_name(MANIFEST)} is missing; finish the copy, or remove the whole pack"
            )
    if folder is None:
        return None, []
    manifest = read_manifest(folder)
    files = [folder / name for name in manifest.checksums]
    if before and before.pack and before.pack.version == manifest.version:
        return before.pack, files
    return load_checked(folder), files
