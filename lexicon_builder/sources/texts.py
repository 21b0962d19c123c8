"""The corpora as lines of symbols, with the slices that are held out of them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from stream_norm.pack.manifest import checksum


@dataclass(frozen=True)
class Texts:
    """`raw`, `clean` and `tuning` hold symbols in their written case; the others plain text."""

    folder: Path

    @cached_property
    def digest(self) -> str:
        """Later stages go by what the files hold, so they outlive changes that alter nothing."""
        return " ".join([checksum(self.path(name)) for name in ("raw", "clean")])

    def path(self, name: str) -> Path:
        return self.folder / f"{name}.txt"

    def lines(self, name: str) -> Iterator[str]:
        with self.path(name).open(encoding="utf-8", newline="\n") as lines:
            for line in lines:
                yield line[:-1]

    def write(self, name: str, lines: Iterable[str]) -> None:
        with self.path(name).open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(f"{line}\n" for line in lines)


def is_word(symbol: str) -> bool:
    return symbol[0] != "<" and any(map(str.isalpha, symbol))
