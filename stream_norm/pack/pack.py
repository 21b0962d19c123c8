"""A pack in memory, and the files that hold it."""

import gzip
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Final

import marisa_trie
import numpy as np
import orjson
from numpy.typing import NDArray

from stream_norm.pack import format_1
from stream_norm.pack.contrasts import Contrasts
from stream_norm.pack.language_model import LanguageModel
from stream_norm.pack.letter_model import LetterModel
from stream_norm.pack.lexicon import Lexicon, read_lexicon
from stream_norm.pack.manifest import read_manifest
from stream_norm.pack.parameters import (
    Affixes,
    ContextWeights,
    Conventions,
    GuardLists,
    Network,
    Noise,
)
from stream_norm.pack.spelling import Spelling
from stream_norm.pack.vocabulary import TRAITS, Vocabulary
from stream_norm.tables.index import Index, build_index
from stream_norm.tables.weights import Weights

LANGUAGE_MODEL: Final = "language.kenlm"
LEXICON: Final = "lexicon.tsv.gz"
# Only a refreshed pack has this one.
RECENT_MODEL: Final = "recent.arpa"


@dataclass(frozen=True)
class Pack:
    lang: str
    version: str
    spelling: Spelling
    vocabulary: Vocabulary
    lexicon: Lexicon
    # The words that an unseen word may become, with their Zipf frequency, and their index.
    targets: dict[str, float]
    index: Index
    noise: Noise
    affixes: Affixes
    letters: LetterModel
    network: Network
    language_model: LanguageModel
    contrasts: Contrasts
    context: ContextWeights
    # The case to restore, for each cell of editing/casing.py; empty if case is left alone.
    casing: NDArray[np.uint8]
    # The axes of that table, with their lengths.
    case_facts: dict[str, int]
    guards: GuardLists
    # Noisy posts and their right results, which any successor of this pack must still give.
    cases: dict[str, str]


def blank_pack(lang: str, spelling: Spelling) -> Pack:
    """A pack that knows how its language is written, and no word of it."""
    return Pack(
        lang=lang,
        version=f"{lang}-unsaved",
        spelling=spelling,
        vocabulary=Vocabulary(marisa_trie.Trie(), np.zeros((0, TRAITS), np.uint8)),
        lexicon=Lexicon([]),
        targets={},
        index=build_index([], list),
        noise=Noise({}, [], {}),
        affixes=Affixes([], []),
        letters=LetterModel(spelling.conventions.alphabet, np.zeros(0, np.uint8)),
        network=Network([], {}, [], []),
        language_model=LanguageModel(None),
        contrasts=Contrasts({}, Weights(np.zeros(2, np.uint16))),
        context=ContextWeights(1.0, 1.0, {}),
        casing=np.zeros((0, 2), np.uint8),
        case_facts={},
        guards=GuardLists(),
        cases={},
    )


def load_pack(folder: Path) -> Pack:
    manifest = read_manifest(folder)
    rules = orjson.loads(gzip.decompress((folder / "rules.json.gz").read_bytes()))
    with np.load(folder / "tables.npz", allow_pickle=False) as archive:
        tables = dict(archive)
    words = marisa_trie.Trie().frombytes((folder / "words.marisa").read_bytes())
    lexicon = read_lexicon(folder / LEXICON)
    if manifest.format == 1:
        lexicon = format_1.migrate(rules, tables, lexicon)
    recent = folder / RECENT_MODEL if RECENT_MODEL in manifest.checksums else None
    return Pack(
        lang=manifest.lang,
        version=manifest.version,
        spelling=Spelling(Conventions(**rules["spelling"])),
        vocabulary=Vocabulary(words, tables["traits"]),
        lexicon=lexicon,
        targets=rules["targets"],
        index=Index(list(rules["targets"]), tables["index_sizes"], tables["index_entries"]),
        noise=Noise(**rules["noise"]),
        affixes=Affixes(**rules["affixes"]),
        letters=LetterModel(rules["spelling"]["alphabet"], tables["letters"]),
        network=Network(**rules["network"]),
        language_model=LanguageModel(folder / LANGUAGE_MODEL, recent),
        contrasts=Contrasts(rules["contrasts"], Weights(tables["contrasts"])),
        context=ContextWeights(**rules["context"]),
        casing=tables["casing"],
        case_facts=rules["case_facts"],
        guards=GuardLists(**rules["guards"]),
        cases=rules["cases"],
    )


def save_pack(pack: Pack, language_model: Path, folder: Path) -> None:
    """Write all that `load_pack` reads, but for the manifest."""
    rules = {
        "spelling": asdict(pack.spelling.conventions),
        "targets": pack.targets,
        "noise": asdict(pack.noise),
        "affixes": asdict(pack.affixes),
        "context": asdict(pack.context),
        "network": asdict(pack.network),
        "contrasts": pack.contrasts.biases,
        "case_facts": pack.case_facts,
        "guards": asdict(pack.guards),
        "cases": pack.cases,
    }
    (folder / "rules.json.gz").write_bytes(gzip.compress(orjson.dumps(rules), mtime=0))
    np.savez_compressed(
        folder / "tables.npz",
        # Column by column, it compresses better.
        traits=np.asfortranarray(pack.vocabulary.table),
        index_sizes=pack.index.sizes,
        index_entries=pack.index.entries,
        contrasts=pack.contrasts.weights.slots,
        letters=pack.letters.table,
        casing=pack.casing,
    )
    (folder / "words.marisa").write_bytes(pack.vocabulary.words.tobytes())
    pack.lexicon.write(folder / LEXICON)
    shutil.copyfile(language_model, folder / LANGUAGE_MODEL)
