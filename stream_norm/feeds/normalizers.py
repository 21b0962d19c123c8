"""The choice of a normalizer for each language."""

from pathlib import Path
from typing import Final

from stream_norm.normalizer import Normalizer
from stream_norm.pack.locations import shipped_languages
from stream_norm.settings import Settings
from stream_norm.text.masks import PRESETS, Masks

_MASK_WORDS: Final = {"keep": None, "remove": ""}


class Normalizers:
    """One normalizer per language that has a pack, loaded on first use; the rest only mask.

    `pack` is a folder that serves its language ahead of `lexicon_dir` and the shipped packs.
    """

    def __init__(self, settings: Settings, pack: Path | None = None) -> None:
        self._settings = settings
        self._masks = masks_from(settings)
        self._masking_only = Normalizer(
            None, masks=self._masks, max_characters=settings.max_characters
        )
        self._folders: dict[str, Path | None] = dict.fromkeys(shipped_languages())
        if settings.lexicon_dir is not None:
            for manifest in settings.lexicon_dir.glob("[!.]*/manifest.json"):
                self._folders[manifest.parent.name] = manifest.parent
        self._loaded: dict[str, Normalizer] = {}
        self.pack_language: str | None = None
        if pack is not None:
            normalizer = self._load(None, pack)
            self.pack_language = str(normalizer.lang)
            self._folders[self.pack_language] = pack
            self._loaded[self.pack_language] = normalizer

    @property
    def languages(self) -> list[str]:
        """The languages that have a pack."""
        return sorted(self._folders)

    def for_language(self, lang: str) -> Normalizer:
        normalizer = self._loaded.get(lang)
        if normalizer is None:
            if lang not in self._folders:
                return self._masking_only
            normalizer = self._loaded[lang] = self._load(lang, self._folders[lang])
        return normalizer

    def preload(self) -> None:
        for lang in self._folders:
            self.for_language(lang)

    def _load(self, lang: str | None, pack: Path | None) -> Normalizer:
        return Normalizer.load(
            lang,
            pack=pack,
            guards=self._settings.guards,
            masks=self._masks,
            min_confidence=self._settings.min_confidence,
            max_characters=self._settings.max_characters,
            romanize=self._settings.romanize,
        )


def masks_from(settings: Settings) -> Masks:
    """The preset, with each mask that has a setting of its own replaced."""
    chosen = {
        "user": settings.mask_user,
        "url": settings.mask_url,
        "email": settings.mask_email,
        "emoticon": settings.mask_emoticon,
    }
    changes = {
        kind: _MASK_WORDS.get(text, text) for kind, text in chosen.items() if text is not None
    }
    return PRESETS[settings.mask_preset]._replace(**changes)
