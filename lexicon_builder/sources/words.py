"""The words that a pack will know, with their frequency and standing."""

from collections import Counter
from functools import cached_property
from itertools import accumulate
from math import log10
from pathlib import Path

import orjson
import wordfreq

from lexicon_builder.recipe import Recipe
from lexicon_builder.sources.census import LEAST_POSTS, UNUSED, Census
from lexicon_builder.sources.dictionaries import (
    ACCEPTED,
    REJECTED,
    Dictionaries,
    find_dictionary,
)
from lexicon_builder.sources.labels import changes, read_dictionaries
from lexicon_builder.sources.texts import Texts, is_word
from lexicon_builder.stages import cached, in_parallel, stamps
from stream_norm.errors import SettingsError
from stream_norm.pack.parameters import Affixes
from stream_norm.pack.spelling import Spelling, has_digit, word_key

# Safety: dictionaries accept `u`, `ya` and `cant`, which posts use far more than edited text does.
_SUSPECT_LENGTH, _SUSPECT_POSTS, _SUSPECT_RATIO = 4, 20, 12
# The commonest words of other languages are known, so that they are not taken for typos.
FOREIGN_WORDS = 15_000
_AFFIXES, _LONGEST_AFFIX = 12, 4


class Words:
    def __init__(
        self, recipe: Recipe, data: Path, texts: Texts, census: Census, cache: Path
    ) -> None:
        self.written = read_dictionaries(recipe.exceptions)
        obeyed = self.written if recipe.obey_exceptions else {}
        # The listed words that mostly stay, and those that mostly change.
        self.staying = {key for key, shares in obeyed.items() if shares.get(key, 0.0) >= 0.5}
        self.changing = obeyed.keys() - self.staying
        self.spelling = Spelling(recipe.spelling)
        self.raw, self.clean = census
        self.raw_total = sum(usage.uses for usage in self.raw.values()) + 1
        self.clean_total = sum(usage.uses for usage in self.clean.values()) + 1
        self._general = _frequencies(recipe.wordfreq, None)
        self._optional = {ord(one): self.spelling.fold(one) for one in recipe.optional_accents}
        self._foreign_languages = recipe.foreign
        self._foreign = _frequencies(recipe.foreign, FOREIGN_WORDS)
        main = [find_dictionary(name, data) for name in recipe.dictionaries]
        regional = [find_dictionary(name, data) for name in recipe.regional]

        general = [
            key for key in self._general if _zipf(self._general[key]) >= recipe.least_frequency
        ]
        results = [self.spelling.symbols(text) for _, text, _ in changes(obeyed)]
        listed = sorted({*[key for key in obeyed if " " not in key], *" ".join(results).split()})

        usual, other = Dictionaries(main), Dictionaries(regional)

        def standing(key: str) -> tuple[int, bool]:
            """The word's status, and whether only a regional dictionary gives it that."""
            status = usual.status(key)
            return (status, False) if status else (other.status(key), True)

        def make(folder: Path) -> None:
            public = {*general, *self._foreign, *self.clean, *map(word_key, usual.listed)}
            public.update(key for key, usage in self.raw.items() if usage.posts >= LEAST_POSTS)

            def look_up(keys: list[str]) -> dict[str, tuple[int, bool]]:
                found = zip(keys, map(standing, keys), strict=True)
                return {key: row for key, row in found if key in public or row[0]}

            table: dict[str, tuple[int, bool]] = {}
            keys = [
                key for key in sorted({*public, *self.raw, *self._general}) if self._is_plain(key)
            ]
            for found in in_parallel(look_up, keys, 10_000):
                table |= found
            (folder / "words").write_bytes(orjson.dumps(table))

        lists = (stamps(main), stamps(regional), recipe.wordfreq, recipe.foreign)
        inputs = (texts.digest, recipe.spelling.alphabet, lists, recipe.least_frequency)
        folder = cached(cache, "Looking words up", inputs, make)
        # For the stages that depend on all of this.
        self.digest = (folder.name, listed, sorted(self.staying))
        table = orjson.loads((folder / "words").read_bytes())
        # These are few, and change more often than the rest, which take minutes.
        table |= {key: standing(key) for key in listed if key not in table and self._is_plain(key)}
        table = dict(sorted(table.items()))
        self.regional = {key for key, (status, other) in table.items() if status and other}
        self.status: dict[str, int] = {key: status for key, (status, _) in table.items()}
        self.status |= dict.fromkeys(self.spelling.elisions, ACCEPTED)
        self.standard = {
            key for key, status in self.status.items() if status and not self._is_suspect(key)
        }

    def _is_plain(self, key: str) -> bool:
        return is_word(key) and self.spelling.letters.occur_in(key) and "." not in key

    def _is_suspect(self, key: str) -> bool:
        if has_digit(key) or key in self.changing:
            return True
        raw = self.raw.get(key, UNUSED)
        if raw.posts < _SUSPECT_POSTS or self.capital_share(key) > 0.5:
            return False
        short = len(key) <= _SUSPECT_LENGTH or self.status[key] != ACCEPTED
        return short and self.informality(key) > log10(_SUSPECT_RATIO)

    def are_variants(self, one: str, other: str) -> bool:
        """Whether both are correct spellings of one word: `chaine` and `chaîne`."""
        is_same = one.translate(self._optional) == other.translate(self._optional)
        return is_same and one in self.standard and other in self.standard

    def informality(self, key: str) -> float:
        """log10 of how much more often posts use a word than edited text does."""
        raw = (self.raw.get(key, UNUSED).uses + 0.5) / self.raw_total
        return log10(raw / ((self.clean.get(key, UNUSED).uses + 0.5) / self.clean_total))

    def capital_share(self, key: str) -> float:
        """How often it has a capital inside a sentence; -1 if that was never seen."""
        raw, clean = self.raw.get(key, UNUSED), self.clean.get(key, UNUSED)
        inside = raw.inside + clean.inside
        return (raw.capitalised + clean.capitalised) / inside if inside else -1.0

    def general_frequency(self, key: str) -> float:
        return _zipf(self._general_share(key))

    def _general_share(self, key: str) -> float:
        """wordfreq counts `muß` as `muss`, which says nothing about a regional spelling."""
        return self._general.get(key if key in self.regional else key.casefold(), 0.0)

    def foreign_frequency(self, key: str) -> float:
        return _zipf(self._foreign.get(key, 0.0))

    def foreign_words(self) -> list[tuple[list[str], list[float]]]:
        """For each foreign language its words and their running shares; the first one twice."""
        tables = [_frequencies([lang], FOREIGN_WORDS) for lang in self._foreign_languages]
        found = [(list(table), list(accumulate(table.values()))) for table in tables]
        return found + found[:1]

    def frequency(self, key: str) -> float:
        """On the Zipf scale, over all sources."""
        uses = self.raw.get(key, UNUSED).uses + self.clean.get(key, UNUSED).uses
        own = uses / (self.raw_total + self.clean_total)
        return _zipf((own + self._general_share(key)) / 2)

    @cached_property
    def targets(self) -> dict[str, float]:
        """The words that a noisy word may become, most frequent first."""
        spelling = self.spelling
        found = [
            (round(self.frequency(key), 1), key)
            for key, status in self.status.items()
            if status != REJECTED
            and key not in self.changing
            and spelling.may_change(key)
            and spelling.letters.make_up(key.replace("'", "").replace("-", ""))
            and (len(key) > 2 or key in self.standard)
        ]
        return {key: frequency for frequency, key in sorted(found, reverse=True) if frequency}

    @cached_property
    def affixes(self) -> Affixes:
        prefixes: Counter[str] = Counter()
        suffixes: Counter[str] = Counter()
        for key in list(self.targets)[:60_000]:
            for size in range(1, min(_LONGEST_AFFIX, len(key) - 5) + 1):
                suffixes[key[-size:]] += key[:-size] in self.targets
                prefixes[key[:size]] += key[size:] in self.targets
        return Affixes(
            [prefix for prefix, count in prefixes.most_common(_AFFIXES // 2) if count],
            [suffix for suffix, count in suffixes.most_common(_AFFIXES) if count],
        )


def _zipf(share: float) -> float:
    return max(log10(share) + 9, 0.1) if share else 0.0


def _frequencies(languages: list[str], limit: int | None) -> dict[str, float]:
    shares: dict[str, float] = {}
    for lang in languages:
        try:
            table = wordfreq.get_frequency_dict(lang, "best" if limit is None else "small")
        except LookupError as error:
            raise SettingsError(f"wordfreq has no list for {lang!r}") from error
        for word, share in list(table.items())[:limit]:
            # wordfreq writes every longer number as zeros.
            if "00" not in word:
                shares[word] = max(share, shares.get(word, 0.0))
    return shares
