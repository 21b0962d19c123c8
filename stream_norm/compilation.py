"""Whether installing compiled the core. It falls back to plain Python if that fails."""

import logging
from functools import cache
from importlib.machinery import ExtensionFileLoader
from importlib.util import find_spec
from typing import Final

UNCOMPILED: Final = (
    "the core is not compiled, and so about ten times slower; "
    "install a C compiler, then install stream-norm again"
)


@cache
def is_compiled() -> bool:
    spec = find_spec("stream_norm.editing.editor")
    return spec is not None and isinstance(spec.loader, ExtensionFileLoader)


@cache
def warn_if_uncompiled() -> None:
    """Once in a process."""
    if not is_compiled():
        logging.getLogger(__name__).warning("stream-norm: %s", UNCOMPILED)
