"""Opens packs of format 1, which held weights by their place in lists that the code had."""

from typing import Any, Final

import numpy as np

from stream_norm.pack.lexicon import Candidate, Lexicon, make_lexicon
from stream_norm.pack.vocabulary import TRAITS
from stream_norm.text.notation import ANY_LANGUAGE

_GENERATORS: Final = ["accents", "repeats", "rewrite", "phonetic", "distance", "skeleton", "split"]
_FEATURES: Final = [
    *_GENERATORS,
    *["cost", "edits", "frequency", "same start", "same end", "added letters", "length"],
    *["lengthened", "has digit", "derived", "lead"],
]
_FACTS: Final = [
    "always",
    "capital inside a sentence",
    "capital at a sentence's start",
    "in capitals",
    "capital in a loud post",
    "capital beside a capital",
    "capital letter alone",
    "beside a number",
    "one other noisy word",
    "more noisy words",
    "many unknown words",
    "an accent or apostrophe elsewhere",
    "looks edited",
    "is a number",
    "beside a noisy word",
    "a letter beside a noisy word",
]
_CASE_FACTS: Final = {
    "shape": 4,
    "place": 7,
    "habit": 12,
    "habit before": 5,
    "word after": 3,
    "style": 5,
    "capitals lacking": 3,
}


def migrate(rules: dict[str, Any], tables: dict[str, Any], lexicon: Lexicon) -> Lexicon:
    """Change what was read from a pack's files into what the current format would give."""
    *inputs, bias = tables["hidden"].tolist()
    rules["network"] = {
        "generators": _GENERATORS,
        "inputs": dict(zip(_FEATURES, inputs, strict=True)),
        "bias": bias,
        "output": tables["output"].tolist(),
    }
    weights = rules["context"]["facts"]
    rules["context"]["facts"] = {name: weights[n :: len(_FACTS)] for n, name in enumerate(_FACTS)}
    restores_case = len(tables["casing"]) > 0
    rules["case_facts"] = _CASE_FACTS if restores_case else {}
    rules["spelling"] |= ANY_LANGUAGE._asdict() | {"capitalised_nouns": restores_case}
    tables["traits"] = np.pad(tables["traits"], [(0, 0), (0, TRAITS - tables["traits"].shape[1])])
    rules["contrasts"], tables["contrasts"] = {}, np.zeros(2, np.uint16)
    tables["letters"] = np.zeros(0, np.uint8)
    expansions = rules["guards"].pop("expand").items()
    sure = make_lexicon({key: [Candidate(text, 0.99, "lexicon")] for key, text in expansions})
    return Lexicon([*lexicon.entries.values(), *sure.entries.values()])
