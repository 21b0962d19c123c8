"""Word types: all that can be decided about a word without its context, worked out once."""

from collections.abc import Mapping
from math import log
from typing import Final, final

from mypy_extensions import i64

from stream_norm.candidates.lengthening import Lengthening
from stream_norm.candidates.transliteration import undisguised
from stream_norm.candidates.unseen import LEAST_PROBABILITY, UnseenWords
from stream_norm.pack.contrasts import ANY_NAME, ANY_NUMBER, Contrast
from stream_norm.pack.lexicon import Candidate
from stream_norm.pack.pack import Pack
from stream_norm.pack.spelling import LONGEST_COMPOSED, shorten_runs
from stream_norm.pack.vocabulary import (
    NAME,
    SLANG,
    STANDARD,
    STANDING,
    UNSEEN,
    VARIANT,
    has_origin,
    trait,
)
from stream_norm.tables.bounded import BoundedCache
from stream_norm.text.categories import SPELLING
from stream_norm.text.characters import lowered
from stream_norm.words.categorizing import category_of
from stream_norm.words.guards import Guards
from stream_norm.words.listed import Listed
from stream_norm.words.readings import NO_CUES, Reading, WordType

# Context can overturn a prior of 1 in 500 for no change, but not a smaller one.
_LEAST_KEEP: Final = 0.002
# A variant that stays this often is one that the gold leaves as it is.
_OFTEN_LEFT: Final = 0.05
# The prior of a change that follows from a rule. Calibration turns it into a confidence.
RULE_PROBABILITY: Final = 0.99
# Zipf frequency from which a disguised word is believed: `d00d`, but not `r2d2`.
_DISGUISED_FREQUENCY: Final = 3.5
# log10 of how much likelier a word must be after an elision than anywhere.
_LEAST_ASSOCIATION: Final = 0.3
_SHORTEST_HOST: Final = 5
_SURE_HOST: Final = 0.8
CACHED_TYPES: Final = 50_000
_NO_READINGS: Final[list[Reading]] = []
_NO_CANDIDATES: Final[list[Candidate]] = []


def _is_variant(key: str, traits: i64) -> bool:
    """A labelled variant, or a lengthened word."""
    standing = trait(traits, STANDING)
    return standing == VARIANT or (standing != STANDARD and shorten_runs(key) != key)


@final
class WordTypes:
    def __init__(self, pack: Pack, guards: bool, overrides: Mapping[str, str]) -> None:
        self.pack = pack
        self.guards = Guards(pack.guards, pack.spelling, guards)
        self.listed = Listed(pack, overrides)
        self.spelling = pack.spelling
        self.model = pack.language_model
        self.vocabulary = pack.vocabulary
        self._lexicon = pack.lexicon
        self._unseen = UnseenWords(pack)
        self._lengthening = Lengthening(pack.vocabulary, self._unseen.morphology, pack.spelling)
        self._cache: BoundedCache[WordType] = BoundedCache(CACHED_TYPES)

    def is_overridden(self, key: str) -> bool:
        return key in self.listed.overrides

    def is_left(self, key: str) -> bool:
        """Whether the pack was taught to leave it: its entry maps it to itself alone."""
        return [one.text for one in self._lexicon.candidates(key)] == [key]

    def get(self, key: str, capitalised: bool = False) -> WordType:
        traits = self.vocabulary.traits(key)
        has_entry = self._lexicon.holds(key)
        # Only a search or an entry is worth caching. Other words are as quickly made again.
        is_costly = (not capitalised) if traits == UNSEEN else has_entry
        word = self._cache.get(key) if is_costly else None
        if word is not None:
            return word
        word = self._make(key, traits, self._candidates(key, traits, has_entry, capitalised))
        word.followers = self.listed.followers.get(key)
        if is_costly:
            self._cache.add(key, word)
        return word

    def joined(self, before: str, head: str, host: str) -> WordType | None:
        """The type of a word that was parted from its clitic or its elision: `و هو`, `l ami`."""
        spelling = self.spelling
        key = f"{head} {host}"
        if head in spelling.conventions.clitics:
            if host in spelling.conventions.clitics or not spelling.letters.occur_in(host[0]):
                return None
            word = self.get(head + host)
            if word.change is None and not word.standard and self._is_listed_noise(host):
                return self._make(key, word.traits, self._through(self.get(host), "merge", head))
            return self._make(key, word.traits, self._through(word, "merge"))
        elision = f"{head}'"
        if elision not in spelling.elisions or not spelling.elides_before(host):
            return None
        word = self.get(host)
        # A lone letter may be a word of its own, as in `c ouf`: the pair must be a usual one.
        model, symbols = self.model, word.symbols
        # Smoothing hides a pair that has few words before it, such as `t'ai`, from its bigram.
        contexts = [elision, f"{before} {elision}"]
        chance = max([model.continuation(one, f"{one} {symbols}") for one in contexts])
        if chance - self.vocabulary.log_share(symbols) < _LEAST_ASSOCIATION:
            return None
        return self._make(key, word.traits, self._through(word, "merge", elision))

    def unelided(self, elision: str, host: str) -> WordType | None:
        """The type of a word that is elided as in speech: `j'suis`."""
        spelling = self.spelling
        word = self.get(host)
        if spelling.elides_before(host) or not (word.standard and spelling.elisions[elision]):
            return None
        key, full = elision + host, f"{spelling.elisions[elision]} "
        return self._make(key, UNSEEN, self._through(word, "split", full))

    def _candidates(
        self, key: str, traits: i64, has_entry: bool, capitalised: bool
    ) -> list[Candidate]:
        standard = self.listed.overrides.get(key)
        if standard is not None:
            return [] if standard == key else [Candidate(standard, 1.0, "override")]
        if (plain := self.spelling.without_fillers(key)) != key:
            return self._through(self.get(plain), "repeats")
        if has_entry:
            return [one for one in self._lexicon.candidates(key) if one.text != key]
        if trait(traits, STANDING) == STANDARD or not self.spelling.may_change(key):
            return _NO_CANDIDATES
        form = key if has_origin(traits, SLANG | NAME) else undisguised(key)
        if form != key and self._is_familiar(form):
            return self._through(self.get(form), "transliteration")
        if len(key) <= LONGEST_COMPOSED and self._lengthening.applies(key, traits):
            return self._shortened(key, traits)
        if traits != UNSEEN:
            return _NO_CANDIDATES
        for clitic in self.spelling.conventions.clitics:
            if key.startswith(clitic) and self._is_listed_noise(key[len(clitic) :]):
                return self._through(self.get(key[len(clitic) :]), "lexicon", clitic)
        return self._unseen.candidates(key, capitalised)

    def _is_listed_noise(self, key: str) -> bool:
        """Whether it has one sure reading, and is too long to be part of a word by chance."""
        if len(key) < _SHORTEST_HOST or not self._lexicon.holds(key):
            return False
        change = self.get(key).change
        return change is not None and change.probability >= _SURE_HOST

    def _shortened(self, key: str, traits: i64) -> list[Candidate]:
        found: dict[str, Candidate] = {}
        for form, share in self._lengthening.forms(key, traits).items():
            for one in self._through(self.get(form), "repeats", share=share):
                earlier = found[one.text].probability if one.text in found else 0.0
                found[one.text] = one._replace(probability=one.probability + earlier)
        return [one for one in found.values() if one.text != key]

    def _is_familiar(self, key: str) -> bool:
        return self.pack.targets.get(key, 0.0) >= _DISGUISED_FREQUENCY or (
            self.listed.holds(key) and self.get(key).change is not None
        )

    def _through(
        self, word: WordType, method: str, head: str = "", share: float = 1.0
    ) -> list[Candidate]:
        """The readings of `word`, after `head`, as candidates of a word that a rule links to it."""
        share *= RULE_PROBABILITY
        if word.confusable or not word.readings:
            return [Candidate(head + word.key, share, method, SPELLING)]
        return [
            Candidate(head + one.text, one.probability * share, method, one.category or SPELLING)
            for one in word.readings
            if one.probability >= LEAST_PROBABILITY
        ]

    def _make(self, key: str, traits: i64, candidates: list[Candidate]) -> WordType:
        spelling = self.spelling
        marked = spelling.is_marked(key)
        if not candidates:
            return WordType(key, traits, _NO_READINGS, marked, variant=False)
        is_standard = trait(traits, STANDING) == STANDARD
        keep = Reading(key, 1.0, "", spelling.symbols(key))
        readings, refusal = [keep], ""
        for text, probability, method, category in candidates:
            reason = (
                "" if method == "override" else self.guards.refusal(key, text, method, is_standard)
            )
            if reason:
                refusal = reason
            else:
                category = category or category_of(key, text, is_standard)
                symbols = spelling.symbols(lowered(text))
                readings.append(Reading(text, probability, method, symbols, category))
                keep.probability = max(keep.probability - probability, _LEAST_KEEP)
        if len(readings) == 1:
            readings = _NO_READINGS
        variant = bool(readings) and keep.probability > _OFTEN_LEFT and _is_variant(key, traits)
        if variant:
            keep.symbols = max(readings[1:], key=lambda reading: reading.probability).symbols
        word = WordType(key, traits, readings, marked, variant)
        word.refusal = refusal
        if word.symbols != key:
            word.best_traits = self.vocabulary.traits(word.symbols.rpartition(" ")[2])
        return word

    def weighed_readings(self, word: WordType) -> list[Reading]:
        """Its readings with their emissions, which only a word that is decoded needs."""
        if not word.weighed:
            for reading in word.readings:
                self._weigh(word, reading)
            word.weighed = True
        return word.readings

    def _weigh(self, word: WordType, reading: Reading) -> None:
        """Turn a posterior into an emission by dividing out the reading's own probability."""
        context = self.pack.context
        reading.baseline = self.vocabulary.baseline(reading.symbols, self.model)
        prior_weight = 1.0 if word.variant else context.prior
        reading.emission = (
            prior_weight * log(reading.probability) - context.language_model * reading.baseline
        )
        reading.cues = context.cues.get(f"{word.key}\t{reading.text}", NO_CUES)
        if reading.symbols != word.symbols:
            reading.contrast = self._contrast(word, reading)

    def _contrast(self, word: WordType, reading: Reading) -> Contrast | None:
        """The evidence for `reading` against the word's likeliest one."""
        between = self.pack.contrasts.between
        own = between(word.symbols, reading.symbols)
        if own is not None or (word.standard and len(word.key) > 1) or word.variant:
            return own
        kept = ANY_NUMBER if word.key.isdigit() else ANY_NAME
        if word.change is None:
            return between(kept, reading.symbols)
        return None if reading.method else between(word.symbols, kept)
