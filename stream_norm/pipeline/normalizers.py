"""The choice of a normalizer for each language."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Final, TypeVar

from stream_norm.languages.evidence import Evidence
from stream_norm.languages.identifier import Identifier
from stream_norm.names.name_list import NameList
from stream_norm.normalizer import Normalizer
from stream_norm.overrides.entries import lexicon_version
from stream_norm.pack.pack import Pack, load_pack
from stream_norm.pipeline.local_lexicons import (
    local_names,
    local_overrides,
    override_languages,
    pack_folders,
    warn_of_misplaced_lists,
)
from stream_norm.settings import Settings
from stream_norm.text.masks import MASK_KINDS, PRESETS, Masks

OTHER_LANGUAGES: Final = "*"
_Value = TypeVar("_Value")
_MASK_WORDS: Final = {"keep": None, "remove": ""}


class Normalizers:
    """One normalizer per language that has a pack, loaded on first use; the rest have only lists.

    `pack` is a folder that serves its language ahead of `lexicon_dir` and the shipped packs.
    """

    def __init__(self, settings: Settings, pack: Path | None = None) -> None:
        self._settings = settings
        self._names = NameList(local_names(settings.lexicon_dir))
        self._masking_only = make_normalizer(settings, None, {}, self._names)
        folders = pack_folders(settings.lexicon_dir)
        self._folders = self._allowed(folders)
        self._loaded: dict[str, Normalizer] = {}
        self._evidence: dict[str, Evidence] = {}
        packless = self._allowed(dict.fromkeys(override_languages(settings.lexicon_dir)))
        self._packless = {one: self._with_overrides(one, None) for one in packless.keys() - folders}
        # The last pack that was loaded for its evidence, which is often needed next.
        self._spare: dict[str, Pack] = {}
        self.identifier = Identifier(self._has_pack, self._evidence_of, settings.languages)
        self.pack_language: str | None = None
        if pack is not None:
            loaded = load_pack(pack)
            self.pack_language = loaded.lang
            self._loaded[loaded.lang] = self._with_overrides(loaded.lang, loaded)
        warn_of_misplaced_lists(settings.lexicon_dir)

    @property
    def languages(self) -> list[str]:
        """The languages that have a pack."""
        return sorted({*self._folders, *self._loaded})

    def for_language(self, lang: str) -> Normalizer:
        normalizer = self._loaded.get(lang)
        if normalizer is None:
            if lang not in self._folders:
                return self._packless.get(lang, self._masking_only)
            pack = self._spare.pop(lang, None) or load_pack(self._folders[lang])
            self._evidence.pop(lang, None)
            normalizer = self._loaded[lang] = self._with_overrides(lang, pack)
        return normalizer

    def preload(self) -> None:
        for lang in self._folders:
            self.for_language(lang)

    def replace(self, normalizers: Mapping[str, Normalizer]) -> None:
        """From now on serve these and no others. That under OTHER_LANGUAGES serves the rest."""
        allowed = self._allowed(normalizers)
        loaded = {lang: one for lang, one in allowed.items() if one.pack is not None}
        self._packless = {lang: one for lang, one in allowed.items() if one.pack is None}
        self._masking_only = normalizers.get(OTHER_LANGUAGES, self._masking_only)
        self._folders, self._loaded, self._evidence = {}, loaded, {}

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

    def _with_overrides(self, lang: str, pack: Pack | None) -> Normalizer:
        overrides = local_overrides(self._settings.lexicon_dir, lang, pack)
        return make_normalizer(self._settings, pack, overrides, self._names)


def make_normalizer(
    settings: Settings, pack: Pack | None, overrides: Mapping[str, str], names: NameList
) -> Normalizer:
    """A normalizer whose version covers the overrides and names too."""
    normalizer = Normalizer(
        pack,
        overrides=overrides,
        names=names,
        guards=settings.guards,
        min_confidence=settings.min_confidence,
        categories=settings.categories,
        romanize=settings.romanize,
        **text_options(settings),
    )
    normalizer.version = lexicon_version(normalizer.version, overrides, names.names)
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
