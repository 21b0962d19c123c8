"""What an operator may choose about a refresh. docs/refresh.md describes each field."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Options:
    lang: str
    state: Path
    pack: Path | None = None
    out: Path | None = None
    report: Path | None = None
    gold: tuple[Path, ...] = ()
    publish: bool = False
    author_field: str | None = None
    trust_anonymous: bool = False
    # About 3 million words, in which a word of one use in 100,000 has 30.
    window: int = 200_000
    # With fewer voices, chance alone makes some look-alike fit.
    least_authors: int = 5
    # As many as a person will read in a report.
    max_changes: int = 200
    # Per cent of tokens. The English gold changes 7.6% of its tokens in all.
    max_shift: float = 2.0

    @property
    def folder(self) -> Path:
        return self.state / self.lang

    @property
    def destination(self) -> Path:
        return self.out or self.folder / "pack"
