"""The formats of files, and the suffixes that name them."""

from enum import StrEnum
from pathlib import Path
from typing import Final

from stream_norm.files.compression import COMPRESSIONS


class Format(StrEnum):
    TEXT = "text"
    JSONL = "jsonl"
    JSON = "json"
    CSV = "csv"
    NORM = "norm"
    PARQUET = "parquet"


_SUFFIXES: Final = {
    ".txt": Format.TEXT,
    ".jsonl": Format.JSONL,
    ".ndjson": Format.JSONL,
    ".json": Format.JSON,
    ".js": Format.JSON,
    ".csv": Format.CSV,
    ".tsv": Format.CSV,
    ".norm": Format.NORM,
    ".parquet": Format.PARQUET,
}


def suffix_of(path: Path) -> str:
    """`.csv` for `posts.CSV.gz`."""
    name = Path(path.name.lower())
    return (Path(name.stem) if name.suffix in COMPRESSIONS else name).suffix


def format_of(path: Path) -> Format | None:
    return _SUFFIXES.get(suffix_of(path))
