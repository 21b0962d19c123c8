"""Recipes: a language as data. docs/packs.md describes each field."""

import tomllib
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from stream_norm.candidates.generators import METHODS
from stream_norm.errors import SettingsError
from stream_norm.pack.parameters import Conventions

FILE_FIELDS = ("exceptions", "confusions", "labelled", "never")


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Embedding(_Table):
    corpus: Literal["noisy", "clean", "hybrid"]
    model: Literal["skip-gram", "cbow"] = "skip-gram"
    window: int = Field(default=2, ge=1)
    dimensions: int = Field(default=100, ge=2)


class Recipe(_Table):
    lang: str = Field(pattern=r"^[a-z]{2,3}$")
    notice: str = ""

    raw: list[str] = []
    clean: list[str] = []
    prose: list[str] = []
    gold: list[str | list[str]] = []
    held_out_posts: int = Field(default=10_000, ge=0)
    lines_per_clean_file: int = Field(default=120_000, ge=1)

    dictionaries: list[str] = Field(min_length=1)
    regional: list[str] = []
    wordfreq: list[str] = []
    foreign: list[str] = []
    exceptions: list[Path] = []
    obey_exceptions: bool = False
    confusions: list[Path] = []
    labelled: list[Path] = []

    spelling: Conventions
    optional_accents: str = ""
    rewrites: list[tuple[str, str]] = []
    negative_prefixes: list[str] = []
    antonyms: list[tuple[str, str]] = []
    embeddings: list[Embedding] = [Embedding(corpus="hybrid"), Embedding(corpus="clean")]
    without: list[str] = []

    least_support: int = Field(default=3, ge=3)
    least_word_support: int = Field(default=3, ge=3)
    least_frequency: float = Field(default=0, ge=0)
    # Where fitting starts. This is about what synthetic gold gives in every language.
    language_model_weight: float = Field(default=1.1, ge=0)
    restore_hyphens: bool = False
    restore_case: list[Literal["lower", "title", "upper"]] = []

    never: list[Path] = []
    keep: list[str] = []
    expand: dict[str, str] = {}
    min_confidence: float = Field(default=0.7, ge=0, le=1)
    negations: list[str] = []
    cases: dict[str, str] = {}

    @property
    def corpora(self) -> list[str]:
        gold = [
            one for entry in self.gold for one in ([entry] if isinstance(entry, str) else entry)
        ]
        return [*self.raw, *self.clean, *self.prose, *gold]

    @field_validator("without")
    @classmethod
    def _name_methods(cls, names: list[str]) -> list[str]:
        known = ["bertaglia", "htait", *METHODS]
        for name in names:
            if name not in known:
                raise ValueError(f"{name!r} is none of {', '.join(known)}")
        return names

    @field_validator("rewrites")
    @classmethod
    def _keep_anchors(cls, rewrites: list[tuple[str, str]]) -> list[tuple[str, str]]:
        for noisy, standard in rewrites:
            if any((anchor in noisy) != (anchor in standard) for anchor in "^$"):
                raise ValueError(f"write ^ and $ on both sides of {[noisy, standard]}, or neither")
        return rewrites


def read_recipe(path: Path, changes: list[str] | None = None) -> Recipe:
    """Read a recipe, then apply `changes`, which are TOML lines such as `gold = []`."""
    fields = _read_fields(path, [])
    for change in changes or []:
        fields |= _resolved(_parse(change, f"--set {change}"), Path())
    try:
        return Recipe.model_validate(fields)
    except ValidationError as error:
        faults = [f"{'.'.join(map(str, one['loc']))}: {one['msg']}" for one in error.errors()]
        raise SettingsError(f"{path}: {'; '.join(faults)}") from error


def _read_fields(path: Path, heirs: list[Path]) -> dict[str, Any]:
    if path.resolve() in heirs:
        raise SettingsError(f"{path} extends itself")
    try:
        text = path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise SettingsError(f"cannot read the recipe {path}: {error}") from error
    fields = _resolved(_parse(text, str(path)), path.parent)
    if "extends" in fields:
        base = path.parent / str(fields.pop("extends"))
        return _read_fields(base, [*heirs, path.resolve()]) | fields
    return fields


def _parse(text: str, origin: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise SettingsError(f"{origin} is not valid TOML: {error}") from error


def _resolved(fields: dict[str, Any], folder: Path) -> dict[str, Any]:
    """A recipe's own lists lie beside it."""
    for name in FILE_FIELDS:
        if isinstance(fields.get(name), list):
            fields[name] = [folder / str(one) for one in fields[name]]
    return fields


def data_files(data: Path, patterns: list[str]) -> list[Path]:
    files: list[Path] = []
    for pattern in patterns:
        base = Path(Path(pattern).anchor) if Path(pattern).is_absolute() else data
        matches = sorted(base.glob(pattern.removeprefix(Path(pattern).anchor)))
        if not matches:
            raise SettingsError(f"the recipe names {pattern}, which matches no file in {data}")
        files += matches
    return files
