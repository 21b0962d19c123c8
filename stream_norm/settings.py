"""The settings: a TOML file, overridden by the environment. docs/configuration.md lists them."""

import difflib
import os
import re
import tomllib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Final, Literal, Self

from pydantic import (
    AfterValidator,
    Field,
    FilePath,
    SecretStr,
    ValidationError,
    ValidationInfo,
    create_model,
    field_validator,
    model_validator,
)
from pydantic_settings import BaseSettings, EnvSettingsSource, NoDecode, SettingsConfigDict

from stream_norm.errors import SettingsError
from stream_norm.kafka_settings import KafkaSettings
from stream_norm.languages.tags import language_code
from stream_norm.text.categories import CATEGORIES, read_categories
from stream_norm.text.masks import MASK_KINDS

PREFIX: Final = "STREAM_NORM_"
CONFIG_VARIABLE: Final = f"{PREFIX}CONFIG"
DEFAULT_CONFIG: Final = Path("conf/stream_norm.toml")

# Kubernetes sets these beside a Service whose name starts with stream-norm.
# Examples: STREAM_NORM_SERVICE_HOST=10.0.0.7, STREAM_NORM_PORT=tcp://10.0.0.7:80
_SERVICE_LINK: Final = re.compile(r"_SERVICE_(?:HOST|PORT)|_PORT_\d+_|_PORT=(?:tcp|udp)://")


def _check_field_path(path: str) -> str:
    if not all(path.split(".")):
        raise ValueError("write field names joined by dots, such as payload.body")
    return path


def _reduced(tag: str) -> str:
    code = language_code(tag)
    if code is None:
        raise ValueError("write a language code, such as en or pt-BR")
    return code


def _check_mask(mask: str | None) -> str | None:
    if mask == "":
        raise ValueError("write keep, remove or the text of the mask")
    return mask


FieldPath = Annotated[str, AfterValidator(_check_field_path)]
_MASK_FIELD: Any = (Annotated[str | None, AfterValidator(_check_mask)], None)
if TYPE_CHECKING:
    _MaskSettings = BaseSettings
else:
    _MaskSettings = create_model(
        "MaskSettings", __base__=BaseSettings, **{f"mask_{k}": _MASK_FIELD for k in MASK_KINDS}
    )


class Settings(_MaskSettings, KafkaSettings):
    """Every setting. `load_settings` also reads the file and words the errors."""

    model_config = SettingsConfigDict(env_prefix=PREFIX, extra="forbid", hide_input_in_errors=True)

    default_lang: str | None = None
    languages: Annotated[tuple[str, ...], NoDecode] = ()
    lexicon_dir: Path | None = None
    guards: bool = True
    min_confidence: float | None = Field(default=None, ge=0, le=1)
    categories: Annotated[tuple[str, ...], NoDecode] = CATEGORIES
    romanize: bool = False

    mask_preset: Literal["default", "htait"] = "default"
    hashtags: Literal["keep", "split"] = "keep"
    pseudonym_key: SecretStr | None = None
    pseudonym_key_file: FilePath | None = None

    input_format: Literal["json", "text"] = "json"
    text_field: FieldPath = "text"
    id_field: FieldPath = "id"
    lang_field: FieldPath = "lang"
    created_at_field: FieldPath = "created_at"
    author_field: FieldPath | None = None
    pass_through: Annotated[tuple[FieldPath, ...], NoDecode] = ()

    max_characters: int = Field(default=100_000, ge=1)
    # X's largest page, of 500 tweets, takes about 2 MB, and more once twarc has flattened it.
    max_record_bytes: int = Field(default=8_388_608, ge=1, le=2**31)

    @field_validator(
        *("default_lang", "lexicon_dir", "min_confidence", "author_field"),
        *("pseudonym_key", "pseudonym_key_file"),
        mode="before",
    )
    @classmethod
    def _read_empty_as_unset(cls, value: object) -> object:
        return None if value == "" else value

    @field_validator("default_lang")
    @classmethod
    def _reduce_tag(cls, tag: str | None) -> str | None:
        return None if tag is None else _reduced(tag)

    @field_validator("languages")
    @classmethod
    def _reduce_tags(cls, tags: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        codes = tuple(map(_reduced, tags))
        if codes and (default := info.data.get("default_lang")) not in (None, *codes):
            raise ValueError(f"default_lang is {default}; add it")
        return codes

    @field_validator("categories", mode="before")
    @classmethod
    def _read_categories(cls, names: object) -> object:
        if names == "":
            return CATEGORIES
        try:
            return read_categories(names) if isinstance(names, str | list | tuple) else names
        except SettingsError as error:
            raise ValueError(str(error)) from error

    @field_validator("lexicon_dir")
    @classmethod
    def _refuse_file(cls, folder: Path | None) -> Path | None:
        if folder is not None and folder.is_file():
            raise ValueError("it is a file; name a folder that holds a folder per language")
        return folder

    @field_validator("pass_through", "languages", mode="before")
    @classmethod
    def _split_commas(cls, value: object) -> object:
        if isinstance(value, str):
            return [name.strip(' "[]') for name in value.split(",") if name.strip(' "[]')]
        return value

    @model_validator(mode="after")
    def _read_pseudonym_key(self) -> Self:
        """Once, so that all pseudonyms of a run have one key whatever becomes of its file."""
        if path := self.pseudonym_key_file:
            if self.pseudonym_key:
                raise ValueError("give pseudonym_key or pseudonym_key_file, not both")
            try:
                key = path.read_text("utf-8-sig", "surrogateescape").strip()
            except OSError as error:
                raise ValueError(f"cannot read {path}: {error.strerror}") from error
            if not key:
                raise ValueError(f"pseudonym_key_file, {path}, is empty")
            self.pseudonym_key, self.pseudonym_key_file = SecretStr(key), None
        return self


def load_settings(**overrides: Any) -> Settings:
    """Read the file, then the environment, then `overrides`; the later wins."""
    _refuse_unknown_variables()
    path = _config_path()
    from_file = _read_config(path) if path else {}
    from_environment = EnvSettingsSource(Settings)()
    try:
        return Settings(**(from_file | from_environment | overrides))
    except ValidationError as error:
        origins = {name: f"{name} in {path}" for name in from_file}
        origins |= {name: f"{PREFIX}{name.upper()}" for name in from_environment}
        origins |= {name: name for name in overrides}
        raise SettingsError(_describe(error, origins)) from error


def _config_path() -> Path | None:
    if named := os.environ.get(CONFIG_VARIABLE):
        return Path(named)
    return DEFAULT_CONFIG if DEFAULT_CONFIG.is_file() else None


def _read_config(path: Path) -> dict[str, Any]:
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise SettingsError(f"cannot read the settings file {path}: {error.strerror}") from error
    except ValueError as error:
        raise SettingsError(f"{path} is not valid TOML: {error}") from error
    for name in values:
        if name not in Settings.model_fields:
            raise SettingsError(f"unknown setting {name} in {path}{_suggest(name.lower())}")
    return values


def _refuse_unknown_variables() -> None:
    known = {*Settings.model_fields, "config"}
    for variable, value in os.environ.items():
        name = variable[len(PREFIX) :].lower()
        if not variable.startswith(PREFIX) or name in known:
            continue
        if not _SERVICE_LINK.search(f"{variable}={value}"):
            raise SettingsError(f"unknown setting {variable}{_suggest(name)}")


def _suggest(name: str) -> str:
    close = difflib.get_close_matches(name, Settings.model_fields, n=1)
    return f"; did you mean {close[0]}?" if close else "; docs/configuration.md lists the settings"


def _describe(error: ValidationError, origins: dict[str, str]) -> str:
    problems = []
    for problem in error.errors():
        cause = problem["msg"].removeprefix("Value error, ")
        if problem["loc"]:
            name = str(problem["loc"][0])
            # Such as user:password@host, given as a broker.
            secret = name.endswith(("_password", "_token", "_key")) or "@" in str(problem["input"])
            value = "used" if secret else repr(problem["input"])
            cause = f"{origins.get(name, name)} cannot be {value}: {cause}"
        problems.append(cause)
    return "; ".join(problems)
