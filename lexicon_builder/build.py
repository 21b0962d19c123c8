"""From a recipe and a data folder to a pack on disk."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from threadpoolctl import threadpool_limits

from lexicon_builder.fitting import fit_pack
from lexicon_builder.provenance import data_hashes, recipe_hashes
from lexicon_builder.recipe import Recipe, data_files
from lexicon_builder.sources.labels import GoldPost, read_norm
from lexicon_builder.study import Study
from stream_norm.errors import SettingsError
from stream_norm.normalizer import Normalizer
from stream_norm.pack.locations import MANIFEST
from stream_norm.pack.manifest import FORMAT, Manifest, write_manifest
from stream_norm.pack.pack import RECENT_MODEL, Pack, load_pack, save_pack

_LICENCE = """\
This pack is licensed under CC BY-SA 4.0 (https://creativecommons.org/licenses/by-sa/4.0/).
It holds statistics learned from the sources below, and none of their posts or sentences.
"""
_WORDFREQ = """\
Word frequencies: wordfreq, by Robyn Speer (CC BY-SA 4.0), whose sources include the freely
available SUBTLEX lists of Marc Brysbaert and others.
"""


def read_gold(recipe: Recipe, data: Path) -> list[list[GoldPost]]:
    """One set of posts for each entry of the recipe's `gold`."""
    sets = [[entry] if isinstance(entry, str) else entry for entry in recipe.gold]
    return [[post for path in data_files(data, one) for post in read_norm(path)] for one in sets]


def build_pack(recipe: Recipe, data: Path, cache: Path, folder: Path) -> Pack:
    """Build into `folder`, replacing the pack that is there only once the new one is whole."""
    check_destination(folder)
    gold = read_gold(recipe, data)
    # Sums that are shared among threads depend on the number of cores.
    with threadpool_limits(1):
        study = Study(recipe, data, cache)
        pack = fit_pack(study, gold)
    with replacing_pack(folder) as staged:
        save_pack(pack, study.trigrams.path, staged)
        notice = f"{_LICENCE}\n{recipe.notice}{_WORDFREQ * bool(recipe.wordfreq or recipe.foreign)}"
        (staged / "NOTICE.txt").write_text(notice, encoding="utf-8")
        sources = recipe_hashes(recipe) | data_hashes(recipe, data)
        write_manifest(staged, Manifest(recipe.lang, {}, FORMAT, sources))
    return load_pack(folder)


@contextmanager
def replacing_pack(folder: Path) -> Iterator[Path]:
    """Give an empty folder to write a pack in, and then move its files into `folder`."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder.parent, prefix=".building-") as scratch:
        staged = Path(scratch) / "pack"
        staged.mkdir()
        yield staged
        folder.mkdir(exist_ok=True)
        (folder / RECENT_MODEL).unlink(missing_ok=True)
        for path in sorted(staged.iterdir(), key=lambda path: path.name == MANIFEST):
            shutil.move(path, folder / path.name)


def check_destination(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise SettingsError(f"{folder} is a file: a pack needs a folder")


def failed_cases(pack: Pack) -> list[tuple[str, str, str]]:
    """Each of the pack's regression cases that fails, with the expected and the actual result."""
    normalizer = Normalizer(pack)
    results = [(text, want, normalizer.normalize(text).text) for text, want in pack.cases.items()]
    return [(text, want, result) for text, want, result in results if result != want]
