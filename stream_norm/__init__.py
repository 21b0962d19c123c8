"""Masks and normalizes social posts. Names are imported on first use, so that start-up is quick."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from stream_norm.normalizer import Normalizer
    from stream_norm.text.edits import Edit, Result, apply_edits
    from stream_norm.text.masks import Masks

__all__ = ["Edit", "Masks", "Normalizer", "Result", "apply_edits"]

_HOMES = {
    "Edit": "text.edits",
    "Masks": "text.masks",
    "Normalizer": "normalizer",
    "Result": "text.edits",
    "app": "service.worker.app",
    "apply_edits": "text.edits",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
