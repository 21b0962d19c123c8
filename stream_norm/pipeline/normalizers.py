"""The choice of a normalizer for each language."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Final, TypeVar

from stream_norm.languages.evidence import Evidence
from stream_norm.languages.identifier import Identifier
from stream_norm.normalizer import Normalizer
from stream_norm.overrides.entries import lexicon_version
from stream_norm.pack.pack import Pack, load_pack
from stream_norm.pipeline.local_lexicons import (
    local_overrides,
    pack_folders,
    warn_of_idle_overrides,
)
from stream_norm.settings import Settings
from stream_norm.text.masks import MASK_KINDS, PRESETS, Masks

_Value = TypeVar("_Value")
_MASK_WORDS: Final = {"keep": None, "remove": ""}


class Normalizers:
    """One normalizer per language that has a pack, loaded on first use; the rest only mask.

    `pack` is a folder that serves its language ahead of `lexicon_dir` and the shipped packs.
    """

    def __init__(self, settings: Settings, pack: Path | None = None) -> None:
        self._settings = settings
        self._masking_only = Normalizer(None, **text_options(settings))
        folders = pack_folders(settings.lexicon_dir)
        self._folders = self._allowed(folders)
        self._loaded: dict[str, Normalizer] = {}
        self._evidence: dict[str, Evidence] = {}
        # The last pack that was loaded for its evidence, which is often needed next.
        self._spare: dict[str, Pack] = {}
        self.identifier = Identifier(self._has_pack, self._evidence_of, settings.languages)
        self.pack_language: str | None = None
        if pack is not None:
            loaded = load_pack(pack)
            self.pack_language = loaded.lang
            self._loaded[loaded.lang] = self._with_overrides(loaded.lang, loaded)
        warn_of_idle_overrides(settings.lexicon_dir, [*folders, *self._loaded])

    @property
    def languages(self) -> list[str]:
        """The languages that have a pack."""
        return sorted({*self._folders, *self._loaded})

    def for_language(self, lang: str) -> Normalizer:
        normalizer = self._loaded.get(lang)
        if normalizer is None:
            if lang not in self._folders:
                return self._masking_only
            pack = self._spare.pop(lang, None) or load_pack(self._folders[lang])
            self._evidence.pop(lang, None)
            normalizer = self._loaded[lang] = self._with_overrides(lang, pack)
        return normalizer

    def preload(self) -> None:
        for lang in self._folders:
            self.for_language(lang)

    def replace(self, normalizers: Mapping[str, Normalizer]) -> None:
        """From now on serve these and no others."""
        self._folders, self._loaded, self._evidence = {}, self._allowed(normalizers), {}

    def _allowed(self, by_language: Mapping[str, _Value]) -> dict[str, _Value]:
        allowed = self._settings.languages or by_language
        return {lang: value for lang, value in by_language.items() if lang in allowed}

    def _has_pack(self, lang: str) -> bool:
        return lang in self._loaded or lang in self._folders

    def _evidence_of(self, lang: str) -> Evidence | None:
        # Another thread may replace the packs meanwhile. Old evidence then goes in the old table.
        known = self._evidence
        if lang not in known:
            normalizer = self._loaded.get(lang)
            pack = None if normalizer is None else normalizer.pack
            if pack is None and lang in self._folders:
                self._spare.clear()
                pack = self._spare[lang] = load_pack(self._folders[lang])
            if pack is None:
                return None
            known[lang] = Evidence(pack)
        return known[lang]

    def _with_overrides(self, lang: str, pack: Pack) -> Normalizer:
        overrides = local_overrides(self._settings.lexicon_dir, lang, pack)
        return make_normalizer(self._settings, pack, overrides)


def make_normalizer(settings: Settings, pack: Pack, overrides: Mapping[str, str]) -> Normalizer:
    """A normalizer whose version names the overrides too."""
    normalizer = Normalizer(
        pack,
        overrides=overrides,
        guards=settings.guards,
        min_confidence=settings.min_confidence,
        categories=settings.categories,
        romanize=settings.romanize,
        **text_options(settings),
    )
    normalizer.version = lexicon_version(pack.version, overrides)
    return normalizer


def text_options(settings: Settings) -> dict[str, Any]:
    """The options of a normalizer that need no pack."""
    key = settings.pseudonym_key
    return {
        "masks": masks_from(settings),
        "hashtags": settings.hashtags,
        "pseudonym_key": None if key is None else key.get_secret_value(),
        "max_characters": settings.max_characters,
    }


def masks_from(settings: Settings) -> Masks:
    """The preset, with each mask that has a setting of its own replaced."""
    chosen = {kind: getattr(settings, f"mask_{kind}") for kind in MASK_KINDS}
    changes = {
        kind: _MASK_WORDS.get(text, text) for kind, text in chosen.items() if text is not None
    }
    return PRESETS[settings.mask_preset]._replace(**changes)
