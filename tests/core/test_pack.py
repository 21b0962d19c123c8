import json
import re
import shutil
from pathlib import Path

import pytest

from lexicon_builder.provenance import recipe_hashes
from lexicon_builder.recipe import read_recipe
from stream_norm import Normalizer
from stream_norm.errors import PackError
from stream_norm.pack.locations import shipped_languages, shipped_pack
from stream_norm.pack.manifest import read_manifest

RECIPES = Path(__file__).parents[2] / "conf" / "recipes"
OURS = ("recipe", "list ")


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(shipped_pack("en"), tmp_path / "pack")


def test_a_copy_has_the_same_version(folder, english):
    assert re.fullmatch("en-[0-9a-f]{8}", english.version)
    assert Normalizer.load(pack=folder).version == english.version


def test_a_half_written_file_is_named(folder):
    path = folder / "words.marisa"
    path.write_bytes(path.read_bytes()[:1000])
    with pytest.raises(PackError, match=r"words\.marisa does not match its checksum"):
        Normalizer.load(pack=folder)


def test_a_missing_file_is_named(folder):
    (folder / "tables.npz").unlink()
    with pytest.raises(PackError, match=r"tables\.npz"):
        Normalizer.load(pack=folder)


def test_a_newer_format_asks_for_an_upgrade(folder):
    manifest = folder / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 99}))
    with pytest.raises(PackError, match=r"format 99.*upgrade"):
        Normalizer.load(pack=folder)


@pytest.mark.parametrize("lang", shipped_languages())
def test_shipped_pack_was_built_from_its_recipe_and_lists(lang):
    manifest = read_manifest(shipped_pack(lang))
    ours = {name: value for name, value in manifest.sources.items() if name.startswith(OURS)}
    assert ours == recipe_hashes(read_recipe(RECIPES / f"{lang}.toml")), "run `make packs`"


def test_five_languages_ship():
    assert shipped_languages() == ["ar", "de", "en", "fr", "pt"]


@pytest.mark.parametrize("lang", shipped_languages())
def test_shipped_pack_is_small_and_holds_no_address(load, lang):
    size = sum(path.stat().st_size for path in shipped_pack(lang).iterdir())
    assert size <= (15e6 if lang == "en" else 7e6)
    pack = load(lang).pack
    address = re.compile(r"^@\w|://|@\w+\.|\.\w+/")
    assert [w for w in [*pack.vocabulary.words, *pack.lexicon.entries] if address.search(w)] == []
