"""Synthetic gold: edited sentences, misspelled the way the raw posts are."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import islice
from random import Random

from lexicon_builder.confusions.learning import Confusion
from lexicon_builder.language.accents import accent_rates, letter_in_place
from lexicon_builder.sources.census import UNUSED
from lexicon_builder.sources.dictionaries import ACCEPTED
from lexicon_builder.sources.labels import GoldPost, Labels, changes
from lexicon_builder.sources.texts import is_word
from lexicon_builder.sources.words import Words
from stream_norm.pack.spelling import word_key
from stream_norm.text.shapes import LOWER, follow, shape_of

# Noise comes in bursts: half of the posts have none, and the others up to 4 times the mean.
_CAREFUL_SHARE, _MOST_NOISE = 0.5, 4.0
# But careful writers make typos too, and a few confusions.
_TYPO_RATE, _GLUED_RATE = 0.006, 0.001
# Rare words are misspelled more often than their share of uses.
_TYPO_TARGETS, _TYPO_SKEW = 30_000, 0.7
_SECOND_SLIP = 0.15
# Writers misspell names less often, and gold seldom corrects them.
_NAME_DISCOUNT = 0.1
_LEAST_CONFUSION_RATE, _MOST_CONFUSION_RATE = 0.01, 0.2
# The share of posts that quote another language.
_FOREIGN_RATE = 0.08
_EXAMPLES = {"<number>": "12", "<user>": "@someone", "<url>": "http://example.com"}


class Misspeller:
    def __init__(self, words: Words, labels: Labels, confusions: list[Confusion]) -> None:
        self._words = words
        self._random = Random(0)
        self._variants = _variant_rates(words, labels)
        self._confusions: dict[str, list[tuple[str, float]]] = defaultdict(list)
        for one in confusions:
            if " " not in one.written and (one.is_own or one.rate):
                rate = min(max(one.rate, _LEAST_CONFUSION_RATE), _MOST_CONFUSION_RATE)
                self._confusions[one.meant].append((one.written, rate))
        self._foreign = words.foreign_words()
        self._accents = accent_rates(words)
        self._keys: dict[str, list[str]] = defaultdict(list)
        for key, adjacent in map(tuple, sorted(words.spelling.adjacent_keys)):
            self._keys[key].append(adjacent)

    def posts(self, sentences: Iterable[str]) -> list[GoldPost]:
        """`sentences` are lines of symbols."""
        return [self._post(sentence.split()) for sentence in sentences]

    def _post(self, symbols: list[str]) -> GoldPost:
        random = self._random
        level = 0.0 if random.random() < _CAREFUL_SHARE else random.uniform(0, _MOST_NOISE)
        lowered = random.random() < 0.05 + level / 8
        if random.random() < 0.2 + level / 6 and len(symbols) > 1 and symbols[-1] == ".":
            symbols = symbols[:-1]
        post: GoldPost = []
        for symbol in symbols:
            if not is_word(symbol):
                example = _EXAMPLES.get(symbol, "*" if symbol[0] == "<" else symbol)
                post.append((example, example))
                continue
            shape, key = shape_of(symbol), word_key(symbol)
            is_name = shape != LOWER and post and self._words.status.get(key) != ACCEPTED
            noisy = self._word(key, level * _NAME_DISCOUNT if is_name else level)
            token = symbol if noisy == key else follow(symbol, shape, noisy)
            token = token.lower() if lowered else token
            before, gold_before = post[-1] if post else ("", "")
            if word_key(gold_before) in self._words.spelling.elisions:
                token, symbol = post.pop()[0] + token, gold_before + symbol
            elif before.isalpha() and token.islower() and random.random() < _GLUED_RATE * level:
                token, symbol = post.pop()[0] + token, f"{gold_before} {symbol}"
            post.append((token, symbol))
        if self._foreign and random.random() < _FOREIGN_RATE:
            at = random.randint(0, len(post))
            post[at:at] = [(word, word) for word in self._foreign_stretch()]
        return post

    def _foreign_stretch(self) -> list[str]:
        words, shares = self._random.choice(self._foreign)
        return self._random.choices(words, cum_weights=shares, k=self._random.randint(3, 6))

    def _word(self, key: str, level: float) -> str:
        random = self._random
        if not self._words.spelling.may_change(key):
            return key
        for variant, rate in self._variants.get(key, []):
            if random.random() < rate * level:
                return variant
        for written, rate in self._confusions.get(key, []):
            if random.random() < (rate if level else _LEAST_CONFUSION_RATE):
                return written
        noisy = "".join([self._letter(key, at, level) for at in range(len(key))]) or key
        if len(key) > 3 and random.random() < _TYPO_RATE * max(level, 1.0):
            typo = self._typo(noisy)
            return noisy if typo in self._words.standard else typo
        return noisy

    def _letter(self, key: str, at: int, level: float) -> str:
        for written, rate in self._accents.get(letter_in_place(key, at), []):
            if self._random.random() < min(rate * level, 0.95):
                return written
        return key[at]

    def typos(self, count: int) -> dict[str, str]:
        """Non-words that slips make of common words, each with its word."""
        random, words = self._random, self._words
        common = [word for word in islice(words.targets, _TYPO_TARGETS) if len(word) > 3]
        weights = [10 ** (_TYPO_SKEW * words.targets[word]) for word in common]
        found = {}
        for word in random.choices(common, weights, k=count) if common else []:
            typo = self._typo(word)
            if len(word) > 7 and random.random() < _SECOND_SLIP:
                typo = self._typo(typo)
            if not words.status.get(typo):
                found[typo] = word
        return found

    def _typo(self, word: str) -> str:
        random = self._random
        at = random.randrange(1, len(word))
        head, letter, tail = word[:at], word[at], word[at + 1 :]
        adjacent = random.choice(self._keys.get(letter) or [letter])
        vowels = self._words.spelling.conventions.vowels
        slips = {
            head + tail: 6,
            head + tail[:1] + letter + tail[1:]: 4,
            head + letter * 2 + tail: 3,
            head + adjacent + tail: 3,
            head + letter + adjacent + tail: 2,
            head + (random.choice(vowels[:5]) if letter in vowels else letter) + tail: 2,
        }
        return random.choices(list(slips), list(slips.values()))[0]


def _variant_rates(words: Words, labels: Labels) -> dict[str, list[tuple[str, float]]]:
    """For each standard word, how often the posts write each of its labelled variants."""
    uses: dict[str, dict[str, float]] = defaultdict(dict)
    for noisy, text, share in changes(labels):
        if " " not in noisy and noisy not in words.spelling.elisions:
            uses[text][noisy] = words.raw.get(noisy, UNUSED).uses * share
    rates: dict[str, list[tuple[str, float]]] = {}
    for text, variants in uses.items():
        total = words.raw.get(text, UNUSED).uses + sum(variants.values()) + 1
        rates[text] = [(noisy, count / total) for noisy, count in sorted(variants.items())]
    return rates
