"""Keeps a run clear of the checkout's and the user's settings."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def enter_workplace(folder):
    """Workers started from now on find no settings, and can import `tests`."""
    os.chdir(folder)
    (folder / "tests").symlink_to(ROOT / "tests")
    for variable in [name for name in os.environ if name.startswith("STREAM_NORM_")]:
        del os.environ[variable]
