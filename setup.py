"""Compiles the hot modules with mypyc. Without a C compiler, the same modules run as Python."""

import os
from pathlib import Path

from setuptools import setup

COMPILED = [
    "stream_norm/tables/*.py",
    "stream_norm/text/*.py",
    "stream_norm/candidates/*.py",
    "stream_norm/words/*.py",
    "stream_norm/names/misspellings.py",
    "stream_norm/names/name_list.py",
    "stream_norm/reading/*.py",
    "stream_norm/decoding/*.py",
    "stream_norm/editing/*.py",
    "stream_norm/hashtags/*.py",
    "stream_norm/languages/choice.py",
    "stream_norm/languages/evidence.py",
    "stream_norm/languages/guesser.py",
    "stream_norm/languages/identifier.py",
    "stream_norm/feeds/envelopes.py",
    "stream_norm/feeds/field_paths.py",
    "stream_norm/feeds/mastodon.py",
    "stream_norm/feeds/records.py",
    "stream_norm/feeds/telegram.py",
    "stream_norm/feeds/times.py",
    "stream_norm/feeds/twitter.py",
    "stream_norm/files/batches.py",
    "stream_norm/files/converter.py",
    "stream_norm/files/lines.py",
    "stream_norm/files/text_format.py",
    "stream_norm/pack/contrasts.py",
    "stream_norm/pack/language_model.py",
    "stream_norm/pack/letter_model.py",
    "stream_norm/pack/lexicon.py",
    "stream_norm/pack/spelling.py",
    "stream_norm/pack/vocabulary.py",
]


def extensions():
    if os.environ.get("PURE_PYTHON"):
        return []
    from mypyc.build import mypycify

    paths = [path for pattern in COMPILED for path in sorted(Path().glob(pattern))]
    # The table of masks is read from annotations, which compiling drops.
    files = [str(path) for path in paths if path.name not in ("__init__.py", "masks.py")]
    # The build has none of the libraries installed; `make lint` does the real type check.
    flags = ["--config-file=", "--ignore-missing-imports", "--follow-imports=silent"]
    modules = mypycify(
        [*flags, *files], opt_level="2", debug_level="0", group_name="stream_norm.core"
    )
    for module in modules:
        module.optional = True
    return modules


setup(ext_modules=extensions())
