import pytest

from stream_norm.candidates.channel import slip_classes, slips
from stream_norm.candidates.generators import GENERATORS, Search
from stream_norm.candidates.morphology import Morphology


@pytest.mark.parametrize(
    ("lang", "method", "word", "expected"),
    [
        ("en", "accents", "dont", "don't"),
        ("pt", "accents", "coracao", "coração"),
        ("ar", "accents", "الامه", "الأمة"),
        ("en", "repeats", "goood", "good"),
        ("de", "repeats", "muste", "musste"),
        ("en", "rewrite", "sk8r", "skater"),
        ("en", "rewrite", "sk8in", "skating"),
        ("en", "phonetic", "foto", "photo"),
        ("de", "phonetic", "eindoitig", "eindeutig"),
        ("fr", "phonetic", "kestion", "question"),
        ("pt", "phonetic", "xave", "chave"),
        ("ar", "phonetic", "موضف", "موظف"),
        ("en", "distance", "wrold", "world"),
        ("en", "skeleton", "tmrw", "tomorrow"),
        ("en", "split", "thankyou", "thank you"),
        ("fr", "split", "lhiver", "l'hiver"),
        ("fr", "split", "jmange", "je mange"),
    ],
)
def test_each_generator_works_alone(load, lang, method, word, expected):
    pack = load(lang).pack
    search = Search(pack.spelling, pack.targets, pack.index, pack.noise, depth=2)
    assert expected in GENERATORS[method](word, search)


@pytest.mark.parametrize(
    ("lang", "standard", "noisy", "expected"),
    [
        ("en", "would", "woyld", "adjacent key"),
        ("de", "zeit", "ueit", "adjacent key"),
        ("fr", "mais", "mzis", "adjacent key"),
        ("en", "mais", "mpis", "other letter"),
        ("ar", "حب", "خب", "adjacent key"),
        ("de", "immer", "iommer", "adjacent insertion"),
        ("en", "the", "teh", "swap"),
        ("en", "until", "untill", "doubling"),
        ("en", "so", "soooooo", "doubling"),
        ("en", "happy", "hapy", "undoubling"),
        ("pt", "não", "nao", "accent"),
        ("en", "it's", "its", "separator"),
        ("en", "have", "hve", "dropped vowel"),
    ],
)
def test_slips_are_classified(load, lang, standard, noisy, expected):
    spelling = load(lang).pack.spelling
    assert [slip_classes(slip, spelling) for slip in slips(standard, noisy)] == [[expected]]


def test_compounds_are_known_but_short_parts_are_unsafe(load):
    pack = load("de").pack
    morphology = Morphology(pack.vocabulary, pack.affixes, pack.spelling)
    assert morphology.is_compound("lieblingsgiraffe")
    assert not morphology.is_compound("muste")
