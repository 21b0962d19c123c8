"""The hashes that tie a pack to what it was built from."""

from hashlib import sha256
from pathlib import Path

import orjson

from lexicon_builder.recipe import FILE_FIELDS, Recipe, data_files
from lexicon_builder.sources.dictionaries import find_dictionary
from stream_norm.pack.manifest import checksum


def recipe_hashes(recipe: Recipe) -> dict[str, str]:
    """Those of the recipe's values, whatever its layout and comments, and of its lists."""
    values = recipe.model_dump(mode="json", exclude={*FILE_FIELDS}, exclude_defaults=True)
    hashes = {"recipe": sha256(orjson.dumps(values, option=orjson.OPT_SORT_KEYS)).hexdigest()}
    for field in FILE_FIELDS:
        hashes |= {f"list {field}/{path.name}": checksum(path) for path in getattr(recipe, field)}
    return hashes


def data_hashes(recipe: Recipe, data: Path) -> dict[str, str]:
    """Those of the corpora and the dictionaries, under names that hold no local folder."""
    corpora = data_files(data, recipe.corpora)
    found = [find_dictionary(name, data) for name in recipe.dictionaries + recipe.regional]
    found += [path.with_suffix(".aff") for path in found if path.suffix == ".dic"]
    return {
        f"corpus {path.relative_to(data if path.is_relative_to(data) else path.parent)}": checksum(
            path
        )
        for path in corpora
    } | {f"dictionary {path.name}": checksum(path) for path in found}
