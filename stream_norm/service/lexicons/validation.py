"""Loads a pack that may be broken, or may be changing under the reader."""

from pathlib import Path
from typing import Final

from stream_norm.errors import PackError
from stream_norm.normalizer import Normalizer
from stream_norm.pack.manifest import read_manifest
from stream_norm.pack.pack import Pack, load_pack

_TRIAL_POSTS: Final = 20


def load_checked(folder: Path) -> Pack:
    """Raise nothing but `PackError`, and return only a pack that has normalized some posts."""
    try:
        pack = load_pack(folder)
        Normalizer(pack).normalize_batch(["c u l8r @bob :)", *list(pack.cases)[:_TRIAL_POSTS]])
    except PackError:
        raise
    except Exception as error:
        raise PackError(f"{folder} holds a pack that does not work: {error!r}") from error
    if read_manifest(folder).version != pack.version:
        raise PackError(f"{folder} changed while it was read; try again")
    return pack
