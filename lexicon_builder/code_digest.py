"""A hash of the code that a stage of the builder runs."""

import ast
from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from importlib.metadata import packages_distributions, version
from pathlib import Path

_ROOT = Path(__file__).parent.parent
_OURS = ("lexicon_builder", "stream_norm")


@cache
def code_digest(module: str) -> str:
    """Covers the module, all of ours that it imports however indirectly, and their libraries."""
    seen, waiting = set(), [module]
    while waiting:
        if (name := waiting.pop()) not in seen:
            seen.add(name)
            waiting += _imports(name)
    libraries = {name.partition(".")[0] for name in seen}.difference(_OURS)
    parts = [_source(name) for name in sorted(seen)]
    parts += sorted(version(one) for name in libraries for one in _distributions().get(name, []))
    return sha256(repr(parts).encode()).hexdigest()


_distributions = cache(packages_distributions)


@cache
def _source(module: str) -> str:
    path = _ROOT.joinpath(*module.split(".")).with_suffix(".py")
    return path.read_text("utf-8") if module.startswith(_OURS) and path.is_file() else ""


def _imports(module: str) -> Iterator[str]:
    for node in ast.walk(ast.parse(_source(module))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
