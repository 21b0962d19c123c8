"""Where the packs that ship with the package are."""

from pathlib import Path

from stream_norm.errors import PackError

MANIFEST = "manifest.json"
_SHIPPED = Path(__file__).parent.parent / "packs"


def shipped_languages() -> list[str]:
    return sorted(manifest.parent.name for manifest in _SHIPPED.glob(f"*/{MANIFEST}"))


def shipped_pack(lang: str) -> Path:
    """The folder of the pack for a language tag such as `en` or `pt-BR`."""
    primary = lang.replace("_", "-").partition("-")[0].lower()
    if primary not in shipped_languages():
        raise PackError(
            f"no pack ships for language {lang!r}: choose one of "
            f"{', '.join(shipped_languages())}, or give the folder of your own pack"
        )
    return _SHIPPED / primary
