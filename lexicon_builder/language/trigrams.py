"""The language model, trained on edited text and on posts that have themselves been normalized.

A model of the posts as they are would find `going 2 the` as natural as `going to the`. So a first
model is trained with a gap for each noisy word, that model fills the gaps, and a second model is
trained on the result. Neither sees any gold.
"""

import shutil
import subprocess
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain, compress, count, starmap
from math import log10
from pathlib import Path

import orjson

from lexicon_builder.language.kneser_ney import write_arpa
from lexicon_builder.recipe import Recipe
from lexicon_builder.sources.labels import Labels
from lexicon_builder.sources.texts import Texts, is_word
from lexicon_builder.sources.words import Words
from lexicon_builder.stages import cached, in_parallel
from stream_norm.decoding.facts import OFTEN_CORRECT
from stream_norm.decoding.viterbi import REACH, Slot, decode
from stream_norm.errors import SettingsError
from stream_norm.pack.language_model import END, START, UNKNOWN, LanguageModel
from stream_norm.pack.spelling import word_key

_GAP = "<gap>"
# Two edited sentences support an n-gram as well as three posts.
_CLEAN_WEIGHT = 1.5
_CONTEXTS_PER_WORD = 10
# A listed word that stays this often is taken for a name or a letter where it has a capital.
_OFTEN_A_NAME = 0.05
# One that is a word of its own, as `cause` is, stays a gap unless its reading is this sure.
_SURE_FILLING = 0.95
# Quantized, and without the words' spellings, which scoring does not need.
_QUANTIZED_TRIE = ("-v", "-q", "8", "-b", "8", "trie")


class Trigrams:
    """A model with the share of its corpus that each word has."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "model"
        self.model = LanguageModel(self.path)
        counts = orjson.loads((folder / "counts").read_bytes())
        total = sum(counts.values())
        self.log_shares = {word: log10(max(uses, 1) / total) for word, uses in counts.items()}

    def baseline(self, symbols: str) -> float:
        first = symbols.partition(" ")[0]
        share = self.log_shares.get(first, self.log_shares[UNKNOWN])
        return self.model.continuation(first, symbols) + share


class Filling:
    """The first model, and the posts with their gaps filled."""

    def __init__(
        self, recipe: Recipe, texts: Texts, words: Words, labels: Labels, cache: Path
    ) -> None:
        spelling = words.spelling
        noisy = {
            key: {spelling.symbols(text): log10(share) for text, share in readings.items()}
            for key, readings in sorted(labels.items())
            if readings.get(key, 0.0) < 1 and " " not in key
        }
        names = {key for key in noisy if labels[key].get(key, 0.0) >= _OFTEN_A_NAME}

        self._words = {key for key in noisy if labels[key].get(key, 0.0) >= OFTEN_CORRECT}

        def posts() -> Iterator[tuple[list[str], list[bool]]]:
            """The keys of each, and which of them are gaps."""
            for line in texts.lines("raw"):
                keys = word_key(line).split()
                gaps = [key in noisy for key in keys]
                if not names.isdisjoint(keys):
                    for at in _capitals_inside(line.split()):
                        gaps[at] &= keys[at] not in names
                yield keys, gaps

        def gapped(keys: list[str], gaps: list[bool]) -> list[str]:
            return [_GAP if gap else key for key, gap in zip(keys, gaps, strict=True)]

        def make_first(folder: Path) -> None:
            _train(lambda: starmap(gapped, posts()), texts, recipe, folder)
            contexts: dict[str, list[list[str]]] = {}
            for keys, gaps in posts():
                padded = [START, *gapped(keys, gaps), END]
                for at, key in enumerate(keys, 1):
                    if key in words.status and key not in words.standard:
                        found = contexts.setdefault(key, [])
                        if len(found) < _CONTEXTS_PER_WORD:
                            before = " ".join(padded[max(at - REACH, 0) : at])
                            found.append([before, " ".join(padded[at + 1 : at + 1 + REACH])])
            (folder / "contexts").write_bytes(orjson.dumps(contexts))

        inputs = (words.digest, list(noisy), sorted(names), _settings(recipe))
        first = cached(cache, "Training the first language model", inputs, make_first)
        self.trigrams = Trigrams(first)
        # What surrounds some uses of each non-standard word.
        self.contexts: dict[str, list[list[str]]] = orjson.loads((first / "contexts").read_bytes())
        emissions = {
            key: {state: prior - self.trigrams.baseline(state) for state, prior in states.items()}
            for key, states in noisy.items()
        }
        clitics = spelling.conventions.clitics

        def fill(batch: list[tuple[list[str], list[bool]]]) -> list[str]:
            lines = [self._filled(keys, gaps, emissions) for keys, gaps in batch]
            for clitic in clitics:
                lines = [f" {line}".replace(f" {clitic} ", f" {clitic}") for line in lines]
            return lines

        def make_filled(folder: Path) -> None:
            Texts(folder).write("raw", chain.from_iterable(in_parallel(fill, posts(), 5_000)))
            Texts(folder).write("clean", map(word_key, texts.lines("clean")))

        inputs_filled = (first.name, emissions, clitics, sorted(self._words))
        self.texts = Texts(cached(cache, "Filling the gaps", inputs_filled, make_filled))

    def _filled(
        self, keys: list[str], gaps: list[bool], choices: dict[str, dict[str, float]]
    ) -> str:
        """The post with each noisy word replaced by its reading on the best path."""
        padded, slots = [START, *keys, END], []
        for at in compress(count(1), gaps):
            states = choices[padded[at]]
            padded[at] = next(iter(states))
            if len(states) > 1:
                slots.append(Slot(at, list(states), list(states.values())))
        for slot, chances in zip(
            slots, decode(padded, slots, self.trigrams.model, 1.0), strict=True
        ):
            if keys[slot.position - 1] in self._words and max(chances) < _SURE_FILLING:
                padded[slot.position] = _GAP
        return " ".join(padded[1:-1])


def _capitals_inside(symbols: list[str]) -> list[int]:
    """Where a post that is not shouted has a capital after a word: `vitamin C`, `500 BC`."""
    capitals = [at for at, symbol in enumerate(symbols) if symbol[0].isupper()]
    if len(capitals) > 0.6 * len(symbols):
        return []
    return [
        at for at in capitals if at and (is_word(symbols[at - 1]) or symbols[at - 1] == "<number>")
    ]


def final_trigrams(recipe: Recipe, texts: Texts, cache: Path) -> Trigrams:
    def make(folder: Path) -> None:
        _train(lambda: map(str.split, texts.lines("raw")), texts, recipe, folder)

    inputs = (texts.digest, _settings(recipe))
    return Trigrams(cached(cache, "Training the second language model", inputs, make))


def _settings(recipe: Recipe) -> tuple[int, int, bool]:
    return recipe.least_support, recipe.least_word_support, bool(shutil.which("build_binary"))


def _train(
    posts: Callable[[], Iterator[list[str]]], texts: Texts, recipe: Recipe, folder: Path
) -> None:
    def lines() -> Iterator[tuple[list[str], float]]:
        yield from ((post, 1.0) for post in posts())
        yield from ((word_key(line).split(), _CLEAN_WEIGHT) for line in texts.lines("clean"))

    holders: dict[float, Counter[str]] = {1.0: Counter(), _CLEAN_WEIGHT: Counter()}
    for symbols, weight in lines():
        holders[weight].update(set(symbols))
    raw, clean = holders.values()
    least = max(recipe.least_support, recipe.least_word_support)
    words = sorted(w for w in raw | clean if raw[w] + _CLEAN_WEIGHT * clean[w] >= least)
    if not words:
        raise SettingsError("the recipe's raw and clean files hold too little text to learn from")
    arpa = folder / "model.arpa"
    counts = write_arpa(lines(), words, recipe.least_support, arpa)
    (folder / "counts").write_bytes(orjson.dumps(counts))
    if converter := shutil.which("build_binary"):
        command = [converter, *_QUANTIZED_TRIE, str(arpa), str(folder / "model")]
        subprocess.run(command, check=True, capture_output=True)
        arpa.unlink()
    else:
        arpa.rename(folder / "model")
