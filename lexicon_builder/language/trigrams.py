"""The language model, trained on edited text and on posts that have themselves been normalized.

A model of the posts as they are would find `going 2 the` as natural as `going to the`. So a first
model is trained with a gap for each noisy word, that model fills the gaps, and a second model is
trained on the result. Neither sees any gold.
"""

import shutil
import subprocess
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain
from math import log10
from pathlib import Path

import orjson

from lexicon_builder.language.kneser_ney import write_arpa
from lexicon_builder.sources.labels import Labels
from lexicon_builder.sources.texts import Texts
from lexicon_builder.sources.words import Words
from lexicon_builder.stages import cached, in_parallel
from stream_norm.decoding.viterbi import REACH, Slot, decode
from stream_norm.errors import SettingsError
from stream_norm.pack.language_model import END, START, UNKNOWN, LanguageModel
from stream_norm.pack.spelling import word_key

_GAP = "<gap>"
# Two edited sentences support an n-gram as well as three posts.
_CLEAN_WEIGHT = 1.5
_CONTEXTS_PER_WORD = 10
_QUANTIZED_TRIE = ("-q", "8", "-b", "8", "trie")


class Trigrams:
    """A model with the share of its corpus that each word has."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "model"
        self.model = LanguageModel(self.path)
        counts = orjson.loads((folder / "counts").read_bytes())
        total = sum(counts.values())
        self.log_shares = {word: log10(max(count, 1) / total) for word, count in counts.items()}

    def baseline(self, symbols: str) -> float:
        first = symbols.partition(" ")[0]
        share = self.log_shares.get(first, self.log_shares[UNKNOWN])
        return self.model.continuation(first, symbols) + share


class Languages:
    def __init__(
        self, texts: Texts, words: Words, labels: Labels, least_support: int, cache: Path
    ) -> None:
        spelling = words.spelling
        noisy = {
            key: {spelling.symbols(text): log10(share) for text, share in readings.items()}
            for key, readings in sorted(labels.items())
            if readings.get(key, 0.0) < 1 and " " not in key
        }
        clitics = spelling.conventions.clitics

        def posts() -> Iterator[list[str]]:
            return (word_key(line).split() for line in texts.lines("raw"))

        def gapped(post: list[str]) -> list[str]:
            return [_GAP if key in noisy else key for key in post]

        def make_first(folder: Path) -> None:
            _train(lambda: map(gapped, posts()), texts, least_support, folder)
            contexts: dict[str, list[list[str]]] = {}
            for post in posts():
                padded = [START, *gapped(post), END]
                for at, key in enumerate(post, 1):
                    if key in words.status and key not in words.standard:
                        found = contexts.setdefault(key, [])
                        if len(found) < _CONTEXTS_PER_WORD:
                            before = " ".join(padded[max(at - REACH, 0) : at])
                            found.append([before, " ".join(padded[at + 1 : at + 1 + REACH])])
            (folder / "contexts").write_bytes(orjson.dumps(contexts))

        inputs = (words.folder.name, list(noisy), least_support, shutil.which("build_binary"))
        first = cached(cache, "Training the first language model", inputs, make_first)
        self.first = Trigrams(first)
        # What surrounds some uses of each non-standard word.
        self.contexts: dict[str, list[list[str]]] = orjson.loads((first / "contexts").read_bytes())

        emissions = {
            key: {state: prior - self.first.baseline(state) for state, prior in states.items()}
            for key, states in noisy.items()
        }

        def fill(batch: list[list[str]]) -> list[str]:
            lines = [self._filled(post, emissions) for post in batch]
            for clitic in clitics:
                lines = [f" {line}".replace(f" {clitic} ", f" {clitic}") for line in lines]
            return lines

        def make_second(folder: Path) -> None:
            filled = Texts(folder)
            filled.write("raw", chain.from_iterable(in_parallel(fill, posts(), 5_000)))
            _train(lambda: map(str.split, filled.lines("raw")), texts, least_support, folder)
            filled.path("raw").unlink()

        title = "Training the second language model"
        self.second = Trigrams(cached(cache, title, (first.name, emissions, clitics), make_second))

    def _filled(self, post: list[str], choices: dict[str, dict[str, float]]) -> str:
        """The post with each noisy word replaced by its reading on the best path."""
        padded = [START, *[next(iter(choices[k])) if k in choices else k for k in post], END]
        slots = [
            Slot(at, list(choices[key]), list(choices[key].values()))
            for at, key in enumerate(post, 1)
            if len(choices.get(key, ())) > 1
        ]
        decode(padded, slots, self.first.model, 1.0)
        return " ".join(padded[1:-1])


def _train(
    posts: Callable[[], Iterator[list[str]]], texts: Texts, least_support: int, folder: Path
) -> None:
    def lines() -> Iterator[tuple[list[str], float]]:
        yield from ((post, 1.0) for post in posts())
        yield from ((word_key(line).split(), _CLEAN_WEIGHT) for line in texts.lines("clean"))

    holders: dict[float, Counter[str]] = {1.0: Counter(), _CLEAN_WEIGHT: Counter()}
    for symbols, weight in lines():
        holders[weight].update(set(symbols))
    raw, clean = holders.values()
    words = sorted(w for w in raw | clean if raw[w] + _CLEAN_WEIGHT * clean[w] >= least_support)
    if not words:
        raise SettingsError("the recipe's raw and clean files hold too little text to learn from")
    arpa = folder / "model.arpa"
    counts = write_arpa(lines(), words, least_support, arpa)
    (folder / "counts").write_bytes(orjson.dumps(counts))
    if converter := shutil.which("build_binary"):
        command = [converter, *_QUANTIZED_TRIE, str(arpa), str(folder / "model")]
        subprocess.run(command, check=True, capture_output=True)
        arpa.unlink()
    else:
        arpa.rename(folder / "model")
