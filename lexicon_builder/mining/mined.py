"""Both miners' pairs for a recipe, and the part of them that can be trusted without review."""

from math import nan
from pathlib import Path

import orjson
from rapidfuzz.distance import OSA, LCSseq

from lexicon_builder.mining import bertaglia, htait
from lexicon_builder.mining.embeddings import Vectors, train_all
from lexicon_builder.mining.pairs import Meanings, Pair
from lexicon_builder.recipe import Recipe
from lexicon_builder.sources.census import LEAST_POSTS
from lexicon_builder.sources.texts import Texts
from lexicon_builder.sources.words import Words
from lexicon_builder.stages import cached
from stream_norm.pack.spelling import shorten_runs, squeeze

# Lower scores are neighbours that look nothing alike.
_LEAST_SCORE = 0.18
# The bounds of trust were chosen on the English training gold.
_MOST_CAPITALS = 0.35
_RELATED, _SIMILAR, _NEAR_SYNONYM = 0.33, 0.62, 0.765
_INTERJECTION, _SHORTEST_CLIPPED, _SHORTEST_TYPO = 2, 3, 6
_EXPANSION_FLOOR = 0.68


class Mined:
    def __init__(
        self,
        recipe: Recipe,
        texts: Texts,
        words: Words,
        cache: Path,
        neighbours: int = bertaglia.NEIGHBOURS,
    ) -> None:
        self._words = words
        self.meanings = meanings = Meanings(
            words, recipe.negative_prefixes, recipe.negations, recipe.antonyms
        )
        embeddings = {"bertaglia": recipe.embeddings, "htait": [htait.EMBEDDING]}
        used = {m: some for m, some in embeddings.items() if recipe.raw and m not in recipe.without}
        trained = iter(train_all(texts, [one for some in used.values() for one in some], cache))
        vectors = {method: [next(trained) for _ in some] for method, some in used.items()}
        self.vectors: list[Vectors] = [one for some in vectors.values() for one in some]

        def make(folder: Path) -> None:
            found = {"bertaglia": bertaglia.mine(vectors.get("bertaglia", []), words, neighbours)}
            for one in vectors.get("htait", []):
                found["htait"] = htait.mine(one, words, meanings, neighbours)
            kept = {method: list(map(tuple, self._sound(pairs))) for method, pairs in found.items()}
            (folder / "pairs").write_bytes(orjson.dumps(kept))

        opposites = (recipe.antonyms, recipe.negative_prefixes, recipe.negations)
        inputs = (words.digest, recipe.spelling, used, opposites, neighbours)
        stored = orjson.loads((cached(cache, "Mining", inputs, make) / "pairs").read_bytes())
        self.pairs = {method: [Pair(*row) for row in rows] for method, rows in stored.items()}

    def _sound(self, pairs: list[Pair]) -> list[Pair]:
        differ = self.meanings.differ
        return [p for p in pairs if p.score >= _LEAST_SCORE and not differ(p.noisy, p.standard)]

    def cosine(self, one: str, other: str) -> float:
        cosines = [vectors.cosine(one, other) for vectors in self.vectors]
        return sum(cosines) / len(cosines) if cosines else nan

    def trusted(self) -> dict[str, Pair]:
        """For each word, the closest of its pairs that look like a spelling of one word."""
        found = [pair for pairs in self.pairs.values() for pair in pairs]
        chosen: dict[str, Pair] = {}
        for pair in sorted(found, key=lambda p: p.score + 2 * self.cosine(*p[:2])):
            if self.is_plausible(pair) and self.cosine(*pair[:2]) >= self._cosine_needed(pair):
                chosen[pair.noisy] = pair
        return chosen

    def expansion(self, done: set[str], unfiltered: bool) -> dict[str, Pair]:
        """Pairs by spelling alone for the posts' other non-standard words."""
        words = self._words
        missing = [
            key
            for key, usage in words.raw.items()
            if usage.posts >= LEAST_POSTS and words.status.get(key) == 0 and key not in done
        ]
        pairs = self._sound(list(bertaglia.expand(missing, words)))
        sure = [
            pair for pair in pairs if pair.score >= _EXPANSION_FLOOR and self.is_plausible(pair)
        ]
        return {pair.noisy: pair for pair in (pairs if unfiltered else sure)}

    def is_plausible(self, pair: Pair) -> bool:
        """Whether the noisy word is no name, no foreign word, and rarer than the standard one."""
        words = self._words
        noisy, standard, _ = pair
        foreign = words.foreign_frequency(noisy) >= words.frequency(standard)
        if words.spelling.fold(noisy) == words.spelling.fold(standard):
            # `im` is German too, but English posts use it as they use `i'm`.
            used_alike = not foreign or self.cosine(noisy, standard) >= _NEAR_SYNONYM
            return used_alike and "-" not in noisy + standard
        rarer = words.frequency(noisy) < words.frequency(standard)
        return rarer and not foreign and words.capital_share(noisy) <= _MOST_CAPITALS

    def _cosine_needed(self, pair: Pair) -> float:
        """The less alike two spellings are, the more alike their contexts must be."""
        spelling = self._words.spelling
        noisy, standard = (squeeze(spelling.fold(word)) for word in pair[:2])
        if noisy == standard:
            # `moms` and `ohh` are words of their own more often than `thats` and `pleease` are.
            doubtful = self._words.status[pair.noisy] or len(standard) <= _INTERJECTION
            return _NEAR_SYNONYM if doubtful else 0.0
        if shorten_runs(pair.noisy) != pair.noisy:
            return 1.0
        noisy, standard = map(spelling.fold, pair[:2])
        same_start = noisy[0] == standard[0]
        shortened = LCSseq.similarity(noisy, standard) == len(noisy)
        long_enough = len(noisy) >= (_SHORTEST_CLIPPED if shortened else _SHORTEST_TYPO)
        if same_start and long_enough and OSA.distance(noisy, standard) == 1:
            return _RELATED
        if spelling.sound(pair.noisy) == spelling.sound(pair.standard):
            return _SIMILAR
        if shortened and same_start and len(noisy) > 2:
            return _SIMILAR
        return _NEAR_SYNONYM if shortened and pair.score > _SIMILAR else 1.0
