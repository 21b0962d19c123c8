"""The packs, overrides and names on this machine: in the lexicon folder, or shipped."""

import logging
from pathlib import Path

from stream_norm.list_files import ListError
from stream_norm.names.file import NAMES_FILE, read_names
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
    path = _if_there(lexicon_dir, lang, OVERRIDES_FILE)
    return {} if path is None else read_overrides(path, pack)


def local_names(lexicon_dir: Path | None) -> list[str]:
    path = _if_there(lexicon_dir, NAMES_FILE)
    return [] if path is None else read_names(path)


def warn_of_misplaced_lists(lexicon_dir: Path | None) -> None:
    if path := _if_there(lexicon_dir, OVERRIDES_FILE):
        logger.warning("%s has no effect; move it to the folder of its language", path)
    for path in _find(lexicon_dir, NAMES_FILE):
        logger.warning("%s has no effect; move it to %s, for all languages", path, lexicon_dir)


def _if_there(lexicon_dir: Path | None, *parts: str) -> Path | None:
    if lexicon_dir is None:
        return None
    path = lexicon_dir.joinpath(*parts)
    try:
        path.lstat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise ListError(f"cannot read {path}: {error.strerror}") from error
    return path


def _find(lexicon_dir: Path | None, name: str) -> list[Path]:
    return [] if lexicon_dir is None else list(lexicon_dir.glob(f"[!.]*/{name}"))
