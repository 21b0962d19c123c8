"""Breaks the core in one place at a time, and names each break that its tests do not notice.

Usage: python tests/mutations.py [WORD ...]    (only the breaks whose name has one of the words)
"""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).parent.parent
# By name: the file, a text in it, and what takes that text's place.
BREAKS = {
    "no negation guard": ("words/guards.py", '    "a lost negation": _drops_negation,\n', ""),
    "no guard on kept words": ("words/guards.py", "proposal.key in guards.keep", "False"),
    "no neighbour cues": ("decoding/context.py", "if reading.cues:", "if False:"),
    "no contrasts": ("decoding/context.py", "if evidence:", "if False:"),
    "a crash on eviction": ("tables/bounded.py", "self._values.clear()", "raise MemoryError"),
    "a crash when the type cache is full": (
        "words/word_types.py",
        "self._cache.add(key, word)",
        "self._cache.add(key, word); assert len(self._cache._values) < CACHED_TYPES",
    ),
    "two full stops": ("editing/editor.py", "to = to[:-1]", "pass"),
    "no derived feature": ("candidates/features.py", "self._morphology.is_derived(word)", "0"),
    "no model of letters": ("pack/letter_model.py", "if not size:", "if True:"),
    "no foreign stretches": ("reading/post.py", "|= unit.foreign", "|= False"),
    "no calibration": ("words/selection.py", "if line is not None and", "if False and"),
    "no inclusive forms": ("reading/boundaries.py", "not in _INCLUSIVE_MARKS", "!= 0"),
    "no facts": ("decoding/context.py", "shift += self._fact_weights[fact]", "pass"),
    "straight apostrophes only": ("text/shapes.py", 'if "’" in original:', "if False:"),
}


def survives(name, text, replacement):
    with TemporaryDirectory() as scratch:
        for folder in ("conf", "stream_norm", "lexicon_builder", "tests"):
            shutil.copytree(
                ROOT / folder, Path(scratch, folder), ignore=shutil.ignore_patterns("*.so")
            )
        shutil.copy(ROOT / "pyproject.toml", scratch)
        path = Path(scratch, "stream_norm", name)
        source = path.read_text(encoding="utf-8")
        assert text in source, f"{name} no longer has {text!r}"
        path.write_text(source.replace(text, replacement), encoding="utf-8")
        command = [sys.executable, "-m", "pytest", "--exitfirst", "tests/core"]
        return subprocess.run(command, cwd=scratch, capture_output=True).returncode != 1


def main(*words):
    survivors = 0
    for name, change in BREAKS.items():
        if not words or any(word in name for word in words):
            survived = survives(*change)
            survivors += survived
            print("NOT NOTICED" if survived else "noticed", name, sep="\t", flush=True)
    sys.exit(survivors > 0)


if __name__ == "__main__":
    main(*sys.argv[1:])
