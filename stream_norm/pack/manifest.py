"""The manifest, which names a pack by its content and proves that its files are whole."""

from hashlib import sha256
from pathlib import Path
from typing import Final, NamedTuple

import orjson

from stream_norm.errors import PackError
from stream_norm.pack.locations import MANIFEST

FORMAT: Final = 2


class Manifest(NamedTuple):
    lang: str
    checksums: dict[str, str]
    format: int
    # The SHA-256 of the recipe, and of each list, corpus and dictionary that the build read.
    sources: dict[str, str]

    @property
    def version(self) -> str:
        content = orjson.dumps(self.checksums, option=orjson.OPT_SORT_KEYS)
        return f"{self.lang}-{sha256(content).hexdigest()[:8]}"


def checksum(path: Path) -> str:
    return sha256(path.read_bytes()).hexdigest()


def write_manifest(folder: Path, like: Manifest) -> Manifest:
    """Seal the files that are in `folder`, with the other fields of `like`."""
    files = sorted(path for path in folder.iterdir() if path.name != MANIFEST)
    manifest = like._replace(checksums={path.name: checksum(path) for path in files})
    fields = {"version": manifest.version, **manifest._asdict()}
    (folder / MANIFEST).write_bytes(orjson.dumps(fields, option=orjson.OPT_INDENT_2) + b"\n")
    return manifest


def read_manifest(folder: Path) -> Manifest:
    """Read the manifest, and check every file against it."""
    path = folder / MANIFEST
    try:
        fields = orjson.loads(path.read_bytes())
        if fields["format"] not in range(1, FORMAT + 1):
            raise PackError(
                f"{path} has pack format {fields['format']}, and this release reads formats "
                f"up to {FORMAT}: upgrade stream-norm"
            )
        manifest = Manifest(
            fields["lang"], dict(fields["checksums"]), fields["format"], fields.get("sources", {})
        )
        for name, expected in manifest.checksums.items():
            if Path(name).name != name or checksum(folder / name) != expected:
                raise PackError(f"{folder / name} does not match its checksum: copy the pack again")
    except OSError as error:
        raise PackError(f"{folder} is not a whole pack: {error}") from error
    except (ValueError, KeyError, TypeError) as error:
        raise PackError(f"{path} is not a pack manifest: {error!r}") from error
    return manifest
