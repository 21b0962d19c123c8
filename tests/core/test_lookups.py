"""The tables that are read by hash must answer as a dictionary would."""

from random import Random

import pytest

from stream_norm import Normalizer
from stream_norm.reading.unit import Unit
from stream_norm.tables.chunk_cache import ChunkCache, _hashed
from stream_norm.tables.hashing import Sieve, hash_of

# Found by search. They agree in all the bits of their hashes that the cache keeps.
ALIKE = ("rgarnpok", "wfiimaxg")


def random_words(count, seed=0):
    random = Random(seed)
    words = ("".join(random.choices("abé日😀\ud83d", k=random.randint(1, 9))) for _ in range(count))
    return list(dict.fromkeys(words))


def whole_hash(word):
    return hash_of(word, 0, len(word))


def test_a_hash_can_be_continued():
    assert hash_of("xlater", 3, 6, hash_of("la", 0, 2)) == whole_hash("later")


def test_a_sieve_passes_all_its_members_and_few_others():
    members = set(random_words(5_000))
    others = set(random_words(5_000, seed=1)) - members
    sieve = Sieve(members)
    assert all(sieve.may_hold(whole_hash(word)) for word in members)
    assert sum(sieve.may_hold(whole_hash(word)) for word in others) < len(others) / 10


def test_the_cache_finds_a_chunk_inside_a_text():
    cache, units = ChunkCache(), {word: Unit("word", word) for word in random_words(5_000)}
    for word, unit in units.items():
        cache.add(word, unit)
    for word in random_words(5_000) + random_words(5_000, seed=1):
        assert cache.get(f"ab{word}a", 2, 2 + len(word)) is units.get(word)


def test_the_cache_tells_apart_chunks_whose_hashes_look_alike():
    one, other = ALIKE
    cache = ChunkCache()
    cache.add(one, Unit("word", one))
    assert _hashed(one, 0, len(one)) == _hashed(other, 0, len(other))
    assert cache.get(other, 0, len(other)) is None


@pytest.mark.parametrize("first", ["foo", "foo!", "foo.", "2"])
def test_a_word_that_is_listed_with_its_mark_is_not_parted_from_it(english, first):
    normalizer = Normalizer(english.pack, overrides={"foo": "one", "foo.": "two", "2.": "three"})
    normalizer.normalize(first)
    assert normalizer.normalize("foo foo. foo! 2.").text == "one two one! three"


def test_a_listed_word_keeps_its_mark_with_any_apostrophe(english):
    normalizer = Normalizer(english.pack, overrides={"foo'!": "one"})
    assert normalizer.normalize("foo'! foo’! fooʼ!").text == "one one one"
