"""Splits a tag where a linear model of its words, their pairs and the writer's capitals says to."""

import re
import tomllib
from collections.abc import Mapping
from importlib.resources import files
from typing import Final, final

from mypy_extensions import i64

from stream_norm.hashtags.joints import AFTER_DIGIT, JOINTS, joints_of
from stream_norm.hashtags.lattice import Lattice
from stream_norm.hashtags.words import Facts, Words
from stream_norm.pack.pack import Pack
from stream_norm.pack.spelling import lower_case, plain_form

WEIGHTS_FILE: Final = "weights.toml"
# Log odds, by the name of a fact. They hold for every language.
WEIGHTS: Final[dict[str, float]] = tomllib.loads(
    files("stream_norm.hashtags").joinpath(WEIGHTS_FILE).read_text("utf-8")
)
# Each part between signs, underscores and blanks is split on its own.
_PART: Final = re.compile(r"[^#＃_\s]+")
# A longer part is hardly a phrase.
_LONGEST_SEARCHED: Final = 100


@final
class Splitter:
    """With no pack, or in a script that the pack lacks, capitals and digits alone decide."""

    def __init__(self, pack: Pack | None, weights: Mapping[str, float] = WEIGHTS) -> None:
        self._pack = pack
        self._words = None if pack is None else Words(pack, weights)
        self._cut_scores = [weights.get(f"cut_{joint}", 0.0) for joint in JOINTS]
        self._gain, self._loss = weights.get("pair_gain", 0.0), weights.get("pair_loss", 0.0)

    def words(self, tag: str) -> str:
        parts = parts_of(tag)
        if len(parts) == 1:
            return self._split(parts[0], False)
        return " ".join([self._split(part, True) for part in parts])

    def facts(self, part: str, cuts: list[int]) -> Facts:
        """Those that decide the score of one way to split a tag of one part."""
        words, key, joints = self._words, lower_case(part), joints_of(part, False)
        assert words is not None
        keys = _cut(key, cuts)
        facts = [(f"cut_{JOINTS[joints[at]]}", 1.0) for at in cuts]
        facts += [fact for one in keys for fact in words.facts(one)]
        row = [words.start, *map(words.get, keys), words.end]
        for at in range(1, len(row)):
            affinity = words.affinity(row[at - 1], row[at])
            facts.append(("pair_gain" if affinity > 0 else "pair_loss", affinity))
        return facts

    def _split(self, part: str, is_marked: bool) -> str:
        key, joints = lower_case(part), joints_of(part, is_marked)
        cuts = [at for at in range(1, i64(len(key))) if joints[at] <= AFTER_DIGIT]
        pack, words = self._pack, self._words
        if cuts and words is not None and words.is_common_name(key):  # YouTube
            return key
        if (
            pack is not None
            and words is not None
            and len(key) <= _LONGEST_SEARCHED
            and pack.spelling.letters.occur_in(key)
            and not _is_evident(key, cuts, words)
        ):
            lattice = Lattice(key, joints, self._cut_scores, words)
            lattice.fill(pack.vocabulary.words.prefixes)
            cuts = lattice.best_cuts(self._gain, self._loss)
        return " ".join(_cut(key, cuts)) if cuts else key


def _is_evident(key: str, cuts: list[int], words: Words) -> bool:
    """Whether the writer has cut it into common words, which spares two in five tags the search."""
    for piece in _cut(key, cuts):
        if not (len(piece) > 1 and (piece.isdigit() or words.is_common(piece))):
            return False
    return True


def parts_of(tag: str) -> list[str]:
    body = tag[1:] if tag.startswith("#") else tag
    if body.isascii() and body.isalnum():
        return [body]
    parts: list[str] = _PART.findall(plain_form(body))
    return parts


def _cut(key: str, cuts: list[int]) -> list[str]:
    pieces: list[str] = []
    start = 0
    for cut in cuts:
        pieces.append(key[start:cut])
        start = cut
    pieces.append(key[start:])
    return pieces
