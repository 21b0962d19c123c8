"""A pack as one run of bytes, and back."""

import io
import zipfile
import zlib
from pathlib import Path

from stream_norm.errors import PackError
from stream_norm.pack.locations import MANIFEST
from stream_norm.pack.manifest import read_manifest


def pack_to_bytes(folder: Path) -> bytes:
    """A ZIP archive of the manifest and the files that it lists."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(
        buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
    ) as archive:
        for name in [MANIFEST, *read_manifest(folder).checksums]:
            archive.write(folder / name, name)
    return buffer.getvalue()


def unpack(content: bytes, folder: Path) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            archive.extractall(folder)
    except (zipfile.BadZipFile, zlib.error) as error:
        raise PackError(f"its archive is damaged: {error}") from error
