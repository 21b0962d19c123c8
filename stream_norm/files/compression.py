"""Compressed files. One is read by its first bytes, so that a pipe works, and written by suffix."""

import io
from importlib import import_module
from typing import IO, Final, NamedTuple


class Compression(NamedTuple):
    module: str
    starts: tuple[bytes, ...]


COMPRESSIONS: Final = {
    ".gz": Compression("gzip", (b"\x1f\x8b",)),
    ".bz2": Compression("bz2", tuple([b"BZh%d" % level for level in range(1, 10)])),
    ".xz": Compression("lzma", (b"\xfd7zXZ",)),
    ".zst": Compression("backports.zstd", (b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18")),
}
# Reddit's dumps need a window of 2 GB, which zstd refuses unless it is told.
_LARGEST_WINDOW_BITS: Final = 31


def decompressed(source: io.BufferedReader) -> io.BufferedIOBase:
    head = source.peek(8)
    stream: io.BufferedIOBase = source
    for suffix, compression in COMPRESSIONS.items():
        if head.startswith(compression.starts):
            library = import_module(compression.module)
            if suffix == ".zst":
                window = library.DecompressionParameter.window_log_max
                stream = library.open(source, options={window: _LARGEST_WINDOW_BITS})
            else:
                stream = library.open(source)
    return stream


def compressing(target: IO[bytes], suffix: str) -> IO[bytes]:
    stream: IO[bytes] = import_module(COMPRESSIONS[suffix].module).open(target, "wb")
    return stream
