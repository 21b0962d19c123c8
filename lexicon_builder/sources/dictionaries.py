"""Hunspell dictionaries and plain word lists, which say what is standard."""

from collections.abc import Iterable
from pathlib import Path

from hunspell import Hunspell

from lexicon_builder.sources.corpus import read_lines
from stream_norm.errors import SettingsError
from stream_norm.pack.spelling import plain_form

REJECTED, ONLY_CAPITALISED, ACCEPTED = 0, 1, 2
_SYSTEM_FOLDERS = (Path("/usr/share/hunspell"), Path("/usr/share/dict"))


def find_dictionary(name: str, data: Path) -> Path:
    """A `.dic` file with its `.aff`, or else a list of words, one a line."""
    folders = (data, Path(), *_SYSTEM_FOLDERS)
    for folder in folders:
        for path in (folder / f"{name}.dic", folder / name):
            if path.is_file():
                return path
    raise SettingsError(
        f"the dictionary {name} is in none of {', '.join(map(str, folders))}: install it "
        "(docs/packs.md lists the packages) or give its path"
    )


class Dictionaries:
    def __init__(self, paths: Iterable[Path]) -> None:
        self.listed: set[str] = set()
        self._spellers: list[Hunspell] = []
        for path in paths:
            if path.suffix == ".dic":
                self._spellers.append(Hunspell(path.stem, hunspell_data_dir=str(path.parent)))
            else:
                words = (plain_form(line.strip()) for line in read_lines(path))
                self.listed.update(word for word in words if word and " " not in word)

    def status(self, key: str) -> int:
        if self._accepts(key):
            return ACCEPTED
        return ONLY_CAPITALISED if self._accepts(key.capitalize()) else REJECTED

    def _accepts(self, word: str) -> bool:
        return word in self.listed or any(_spells(speller, word) for speller in self._spellers)


def _spells(speller: Hunspell, word: str) -> bool:
    try:
        return bool(speller.spell(word))
    except UnicodeEncodeError:  # The dictionary's own encoding lacks one of the letters.
        return False
