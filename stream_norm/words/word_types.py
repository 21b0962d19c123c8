"""Word types: all that can be decided about a word without its context, worked out once."""

from collections.abc import Mapping
from math import log
from typing import Final, final

from mypy_extensions import i64

from stream_norm.candidates.transliteration import undisguised
from stream_norm.candidates.unseen import UnseenWords
from stream_norm.pack.lexicon import Candidate
from stream_norm.pack.pack import Pack
from stream_norm.pack.spelling import shorten_runs, squeeze, word_key
from stream_norm.pack.vocabulary import STANDARD, STANDING, UNSEEN, VARIANT, trait
from stream_norm.tables.bounded import BoundedCache
from stream_norm.text.characters import lowered
from stream_norm.text.chunks import without_tail
from stream_norm.words.categorizing import category_of
from stream_norm.words.guards import Guards

# Context can overturn a prior of 1 in 500 for no change, but not a smaller one.
_LEAST_KEEP: Final = 0.002
# A word whose best reading is this likely is not decoded.
_SETTLED: Final = 0.98
# The probability given to changes that follow from a rule and are not ranked.
RULE_PROBABILITY: Final = 0.99
# Zipf frequency from which a disguised word is believed: `d00d`, but not `r2d2`.
_DISGUISED_FREQUENCY: Final = 3.5
# log10 of how much likelier a word must be after an elision than anywhere.
_LEAST_ASSOCIATION: Final = 0.3
CACHED_TYPES: Final = 50_000
_NO_CUES: Final[dict[str, float]] = {}


@final
class Reading:
    """A state of the HMM: a standard text, or the word itself."""

    def __init__(
        self, text: str, probability: float, method: str, symbols: str, category: str = ""
    ) -> None:
        self.text = text
        self.probability = probability
        self.method = method
        self.category = category
        self.symbols = symbols
        # The log10 probability of the text out of context, which transitions are measured against.
        self.baseline = 0.0
        self.emission = 0.0
        self.cues = _NO_CUES


_NO_READINGS: Final[list[Reading]] = []
_NO_CANDIDATES: Final[list[Candidate]] = []


@final
class WordType:
    """A word with its readings, if it has a choice. The first one leaves it as it is."""

    def __init__(
        self, key: str, traits: i64, readings: list[Reading], marked: bool, variant: bool
    ) -> None:
        self.key = key
        self.traits = traits
        self.readings = readings
        self.standard = trait(traits, STANDING) == STANDARD
        # Whether the writer took the trouble of an accent or an apostrophe.
        self.marked = marked
        # The likeliest reading, if that is a change.
        self.change: Reading | None = None
        self.symbols = key
        self.settled = True
        self.weighed = False
        # Whether it means its standard form in any context, so that only case can tell against it.
        self.variant = variant
        # The words that may follow it in a phrase.
        self.followers: set[str] | None = None
        if readings:
            best = readings[0]
            for reading in readings:
                if reading.probability > best.probability:
                    best = self.change = reading
            self.symbols = best.symbols
            self.settled = best.probability >= _SETTLED or (self.variant and len(readings) == 2)


def _is_variant(key: str, traits: i64) -> bool:
    """A labelled variant, or a lengthened word."""
    standing = trait(traits, STANDING)
    return standing == VARIANT or (standing != STANDARD and shorten_runs(key) != key)


@final
class WordTypes:
    def __init__(self, pack: Pack, guards: bool, overrides: Mapping[str, str]) -> None:
        self.pack = pack
        self.guards = Guards(pack.guards, pack.spelling, guards)
        self._overrides = {word_key(key): standard for key, standard in overrides.items()}
        self._unseen = UnseenWords(pack)
        self._cache: BoundedCache[WordType] = BoundedCache(CACHED_TYPES)
        self._lexicon = pack.lexicon
        self.model = pack.language_model
        self.model_weight = pack.context.language_model
        self._prior_weight = pack.context.prior
        self._cues = pack.context.cues
        self.spelling = pack.spelling
        self._vocabulary = pack.vocabulary
        # An empty set stands for any word: it may be the host of a clitic or an elision.
        heads = [*pack.spelling.conventions.clitics, *[one[:-1] for one in pack.spelling.elisions]]
        self._followers: dict[str, set[str]] = {}
        self._phrase_lengths: dict[str, int] = {}
        # Listed words that end in closing marks, without them: `etc` for `etc.`.
        self._stems: set[str] = set()
        # The signs inside or beside listed words, such as the slash of `b/c`.
        self.listed_signs: set[str] = set()
        for key in [*pack.lexicon.entries, *self._overrides]:
            if not key.isalnum():
                head, _, rest = key.partition(" ")
                if rest:
                    self._followers.setdefault(head, set()).add(rest.partition(" ")[0])
                    length = max(self.longest_phrase(head), key.count(" ") + 1)
                    self._phrase_lengths[head] = length
                elif (stem := without_tail(key)) != key:
                    self._stems.add(stem)
                self.listed_signs.update([sign for sign in head if not sign.isalnum()])
        self._followers.update({head: set() for head in heads})
        self.listed_signs.add("’")

    def is_listed(self, key: str) -> bool:
        return self._lexicon.holds(key) or key in self._overrides

    def is_overridden(self, key: str) -> bool:
        return key in self._overrides

    def takes_mark(self, key: str) -> bool:
        return key in self._stems

    def longest_phrase(self, head: str) -> int:
        return self._phrase_lengths.get(head, 2)

    def get(self, key: str, capitalised: bool = False) -> WordType:
        traits = self._vocabulary.traits(key)
        has_entry = self._lexicon.holds(key)
        # Only a search or an entry is worth caching. Other words are as quickly made again.
        is_costly = (not capitalised) if traits == UNSEEN else has_entry
        word = self._cache.get(key) if is_costly else None
        if word is not None:
            return word
        word = self._make(key, traits, self._candidates(key, traits, has_entry, capitalised))
        word.followers = self._followers.get(key)
        if is_costly:
            self._cache.add(key, word)
        return word

    def joined(self, head: str, host: str) -> WordType | None:
        """The type of a word that was parted from its clitic or its elision: `و هو`, `l ami`."""
        spelling = self.spelling
        key = f"{head} {host}"
        if head in spelling.conventions.clitics:
            if host in spelling.conventions.clitics or not spelling.letters.occur_in(host[0]):
                return None
            word = self.get(head + host)
            return self._make(key, word.traits, self._through(key, word, "merge"))
        elision = f"{head}'"
        if elision not in spelling.elisions or not spelling.elides_before(host):
            return None
        word = self.get(host)
        # A lone letter may be a word of its own, as in `c ouf`: the pair must be a usual one.
        model, symbols = self.model, word.symbols
        chance = model.continuation(elision, f"{elision} {symbols}")
        if chance - self._vocabulary.log_share(symbols) < _LEAST_ASSOCIATION:
            return None
        return self._make(key, word.traits, self._through(key, word, "merge", elision))

    def unelided(self, elision: str, host: str) -> WordType | None:
        """The type of a word that is elided as in speech: `j'suis`."""
        spelling = self.spelling
        word = self.get(host)
        if spelling.elides_before(host) or not (word.standard and spelling.elisions[elision]):
            return None
        key, full = elision + host, f"{spelling.elisions[elision]} "
        return self._make(key, UNSEEN, self._through(key, word, "split", full))

    def _candidates(
        self, key: str, traits: i64, has_entry: bool, capitalised: bool
    ) -> list[Candidate]:
        if key in self._overrides:
            standard = self._overrides[key]
            return [] if standard == key else [Candidate(standard, 1.0, "override")]
        if key in self.guards.expand:
            return [Candidate(self.guards.expand[key], RULE_PROBABILITY, "lexicon")]
        if has_entry:
            found = self._lexicon.candidates(key)
        elif trait(traits, STANDING) == STANDARD:
            return _NO_CANDIDATES
        elif (form := undisguised(key)) != key and self._is_familiar(form):
            return self._through(key, self.get(form), "transliteration")
        elif (slang := self._lengthened_slang(key)) is not None:
            through = self._through(key, self.get(slang), "repeats")
            return [candidate for candidate in through if candidate.text != slang]
        elif traits == UNSEEN and self.spelling.may_change(key):
            found = self._unseen.candidates(key, capitalised)
        else:
            return _NO_CANDIDATES
        is_standard, refusal = trait(traits, STANDING) == STANDARD, self.guards.refusal
        return [one for one in found if not refusal(key, one.text, one.method, is_standard)]

    def _lengthened_slang(self, key: str) -> str | None:
        """`pls` for `plssss`, unless shortening can give a standard word."""
        short = shorten_runs(key)
        if short == key or self._vocabulary.is_standard(short):
            return None
        form = squeeze(short)
        return form if self._lexicon.holds(form) and self.get(form).variant else None

    def _is_familiar(self, key: str) -> bool:
        return self.pack.targets.get(key, 0.0) >= _DISGUISED_FREQUENCY or (
            self.is_listed(key) and self.get(key).change is not None
        )

    def _through(self, key: str, word: WordType, method: str, head: str = "") -> list[Candidate]:
        """The readings of `word`, after `head`, as candidates of a word that a rule links to it."""
        return [
            Candidate(head + reading.text, reading.probability * RULE_PROBABILITY, method)
            for reading in word.readings or [Reading(word.key, 1.0, "", "")]
            if reading.text in key.split() or not self.guards.refusal(key, reading.text, method)
        ]

    def _make(self, key: str, traits: i64, candidates: list[Candidate]) -> WordType:
        spelling = self.spelling
        marked = spelling.is_marked(key)
        if not candidates:
            return WordType(key, traits, _NO_READINGS, marked, variant=False)
        keep = Reading(key, 1.0, "", key)
        readings = [keep]
        for text, probability, method, category in candidates:
            category = category or category_of(key, text, trait(traits, STANDING) == STANDARD)
            readings.append(
                Reading(text, probability, method, spelling.symbols(lowered(text)), category)
            )
            keep.probability = max(keep.probability - probability, _LEAST_KEEP)
        variant = _is_variant(key, traits)
        if variant:
            keep.symbols = max(readings[1:], key=lambda reading: reading.probability).symbols
        return WordType(key, traits, readings, marked, variant)

    def weighed_readings(self, word: WordType) -> list[Reading]:
        """Its readings with their emissions, which only a word that is decoded needs."""
        if not word.weighed:
            for reading in word.readings:
                self._weigh(word, reading)
            word.weighed = True
        return word.readings

    def _weigh(self, word: WordType, reading: Reading) -> None:
        """Turn a posterior into an emission by dividing out the reading's own probability."""
        reading.baseline = self._vocabulary.baseline(reading.symbols, self.model)
        prior_weight = 1.0 if word.variant else self._prior_weight
        reading.emission = (
            prior_weight * log(reading.probability) - self.model_weight * reading.baseline
        )
        reading.cues = self._cues.get(f"{word.key}\t{reading.text}", _NO_CUES)
