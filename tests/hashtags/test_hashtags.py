import json
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stream_norm import Normalizer, apply_edits
from stream_norm.errors import SettingsError
from stream_norm.hashtags.splitter import WEIGHTS, Splitter
from stream_norm.pipeline.pipeline import Pipeline
from stream_norm.settings import Settings

seeded = settings(derandomize=True, max_examples=200, deadline=None, database=None)


@pytest.fixture(scope="module")
def pipeline():
    return Pipeline(Settings())


@pytest.fixture(scope="module")
def english(pipeline):
    return pipeline.normalizers.for_language("en")


@pytest.mark.parametrize(
    ("lang", "tag", "words"),
    [
        ("en", "#BestDayEver", "best day ever"),
        ("en", "bestdayever", "best day ever"),
        ("en", "＃BESTDAYEVER", "best day ever"),
        ("en", "#icantsleep", "i cant sleep"),
        ("en", "#NBAFinals2024", "nba finals 2024"),
        ("en", "#NowPlaying", "now playing"),
        ("en", "#YouTube", "youtube"),
        ("en", "#nowhere", "nowhere"),
        ("en", "#throw_back", "throw back"),
        ("en", "#ДоброеУтро", "доброе утро"),
        ("de", "#gutenmorgen", "guten morgen"),
        ("de", "#Bundesregierung", "bundesregierung"),
        ("fr", "#bonneanne\u0301e", "bonne année"),
        ("pt", "#bomdia", "bom dia"),
        ("ar", "#صباح_الخير", "صباح الخير"),
        ("ar", "#صباحالخير", "صباح الخير"),
        ("tr", "#İyiGeceler2024", "iyi geceler 2024"),
        ("es", "#buenosdias", "buenosdias"),
        ("hi", "#नमस्ते", "नमस्ते"),
        ("en", "#_", ""),
    ],
)
def test_tag_is_split(pipeline, lang, tag, words):
    assert pipeline.normalizers.for_language(lang).split_hashtag(tag) == words


@seeded
@given(
    st.lists(st.sampled_from(["the", "Day", "TV", "x", "20", "é", "ß", "İ", "東", "_"])).map(
        "".join
    )
)
def test_split_loses_no_letter(english, body):
    words = english.split_hashtag(f"#{body}")
    assert words.replace(" ", "") == body.replace("İ", "i").lower().replace("_", "")
    assert words == " ".join(words.split())


@pytest.mark.parametrize("tag", ["inthere", "Fundays", "carseat", "imhere", "myTVshow", "sotired"])
def test_search_finds_the_best_of_all_splits(english, tag):
    splitter = Splitter(english.pack)

    def score(cuts):
        return sum(WEIGHTS.get(name, 0) * value for name, value in splitter.facts(tag, list(cuts)))

    places = range(1, len(tag))
    best = max((one for size in range(len(tag)) for one in combinations(places, size)), key=score)
    words = [tag[start:end] for start, end in zip((0, *best), (*best, None), strict=True)]
    assert splitter.words(tag) == " ".join(words).lower()


@pytest.mark.parametrize(
    "body", ["a" * 99, "a" * 99_999, "Ab" * 49_999, "9" * 50 + "x", "zq" * 45], ids=len
)
def test_longest_tag_is_split(english, body):
    assert english.split_hashtag(f"#{body}").replace(" ", "") == body.lower()


def records(pipeline, text):
    return json.loads(pipeline.process(json.dumps({"text": text, "lang": "en"}).encode())[0])


def test_record_lists_the_hashtags_and_its_text_keeps_them(pipeline):
    record = records(pipeline, "#BestDayEver $BRK #1 http://a.example/#top `#code` #my\\_cat!")
    assert record["text"] == "#BestDayEver $BRK #1 <url> `#code` #my\\_cat!"
    assert record["hashtags"] == [
        {"tag": "#BestDayEver", "words": "best day ever"},
        {"tag": "#my_cat", "words": "my cat"},
    ]
    assert "hashtags" not in records(pipeline, "no tags &#35; here")


def test_text_has_the_words_if_asked(english):
    post = "thx all#GoodNight#my\\_cat @bob #_"
    result = Normalizer(english.pack, hashtags="split").normalize(post)
    assert result.text == "thanks all good night my cat <user> #_"
    assert apply_edits(post, result.edits) == result.text
    assert (result.edits[2].kind, result.edits[2].original) == ("hashtag", "#my\\_cat")


def test_unknown_choice_is_refused():
    with pytest.raises(SettingsError, match="'keep' or 'split'"):
        Normalizer(None, hashtags="remove")
