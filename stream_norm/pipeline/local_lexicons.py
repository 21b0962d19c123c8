"""The packs and overrides on this machine: in the lexicon folder, or shipped."""

import logging
import os
from pathlib import Path

from stream_norm.overrides.entries import OverrideError
from stream_norm.overrides.file import OVERRIDES_FILE, read_overrides
from stream_norm.pack.locations import MANIFEST, shipped_languages, shipped_pack
from stream_norm.pack.pack import Pack

logger = logging.getLogger(__name__)


def pack_folders(lexicon_dir: Path | None) -> dict[str, Path]:
    """The folder of each language's pack. One in the lexicon folder replaces the shipped one."""
    folders = {lang: shipped_pack(lang) for lang in shipped_languages()}
    return folders | {path.parent.name: path.parent for path in _find(lexicon_dir, MANIFEST)}


def override_languages(lexicon_dir: Path | None) -> set[str]:
    return {path.parent.name for path in _find(lexicon_dir, OVERRIDES_FILE)}


def local_overrides(lexicon_dir: Path | None, lang: str, pack: Pack | None) -> dict[str, str]:
    if lexicon_dir is None:
        return {}
    path = lexicon_dir / lang / OVERRIDES_FILE
    try:
        path.lstat()
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise OverrideError(f"cannot read {path}: {error.strerror}") from error
    return read_overrides(path, pack)


def warn_of_idle_overrides(lexicon_dir: Path | None, languages: list[str]) -> None:
    """Name the files that are in the wrong place, or whose language has no pack."""
    if lexicon_dir is None:
        return
    for lang in sorted(override_languages(lexicon_dir).difference(languages)):
        path = lexicon_dir / lang / OVERRIDES_FILE
        logger.warning("%s has no effect while there is no pack for %s", path, lang)
    if os.path.lexists(path := lexicon_dir / OVERRIDES_FILE):
        logger.warning("%s has no effect; move it to the folder of its language", path)


def _find(lexicon_dir: Path | None, name: str) -> list[Path]:
    return [] if lexicon_dir is None else list(lexicon_dir.glob(f"[!.]*/{name}"))
