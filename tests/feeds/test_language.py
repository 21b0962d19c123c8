import json
import shutil
from pathlib import Path
from random import Random

import pytest

from stream_norm.errors import PackError, SettingsError
from stream_norm.pack.locations import shipped_pack
from stream_norm.pipeline.normalizers import Normalizers
from stream_norm.pipeline.pipeline import Pipeline
from stream_norm.settings import Settings, load_settings

LINES = Path(__file__).with_name("languages.jsonl").read_text("utf-8").splitlines()
CASES = {case["kind"]: case for case in map(json.loads, LINES)}
GERMAN = "Wir gehen heute Abend mit den Kindern ins Kino"
SPANISH = "mañana vamos a la playa con los niños"


@pytest.mark.parametrize(
    ("tag", "lang"),
    [
        ("EN", "en"),
        ("pt-BR", "pt"),
        ("pt_BR.UTF-8", "pt"),
        (" fr ", "fr"),
        ("ger", "de"),
        ("arz", "ar"),
        ("iw", "he"),
        (["nl", "it"], "nl"),
    ],
)
def test_tag_wins_in_any_spelling(process, tag, lang):
    assert process({"text": SPANISH, "lang": tag})[0]["lang"] == lang


@pytest.mark.parametrize("tag", [None, "", "und", "qme", "zxx", "unknown", [], 3, ["en", "de"]])
def test_language_is_identified_when_the_tag_does_not_settle_it(process, tag):
    assert process({"text": GERMAN, "lang": tag})[0]["lang"] == "de"


def test_language_without_a_pack_is_only_masked_despite_a_default(process):
    [record] = process({"text": f"@name {SPANISH} u"}, default_lang="en")
    assert (record["lang"], record["lexicon"]) == ("es", None)
    assert record["text"] == f"<user> {SPANISH} u"


def test_handles_and_links_are_no_evidence(process):
    text = "RT @the_weather_today https://example.org/this-is-the-english-news #goodmorning"
    assert process({"text": text})[0]["lang"] == "und"


def test_unsure_post_takes_the_default_or_is_only_masked(process):
    event = {"text": "xqzt u vrkp @name"}
    [masked] = process(event)
    assert (masked["lang"], masked["text"]) == ("und", "xqzt u vrkp <user>")
    [normalized] = process(event, default_lang="en")
    assert normalized["lang"] == "en"
    assert " you " in normalized["text"]


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_case(process, case):
    [record] = process(case)
    assert [part for part in case["must_contain"] if part not in record["text"]] == []
    assert [part for part in case["must_not_contain"] if part in record["text"]] == []


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        ("c u l8r", "en"),
        ("thx @bob", "en"),
        ("a vc tbm", "pt"),
        ("tkt jsp pk", "fr"),
        ("vllt morgen", "de"),
        ("انا تعبان", "ar"),
        ("صباح الخير".encode().decode("latin-1"), "ar"),
        ("<b>thx</b><br>ppl", "en"),
    ],
)
def test_packs_know_their_own_short_posts(process, text, lang):
    assert process({"text": text})[0]["lang"] == lang


def test_default_does_not_hold_for_another_script(process):
    assert process({"text": "انا تعبان"}, default_lang="en")[0]["lang"] == "ar"


def test_only_listed_languages_are_identified_or_loaded(process):
    events = [{"text": GERMAN}, {"text": "vc", "lang": "pt"}, {"text": "c u l8r"}]
    records = process(events, languages="EN,fr", default_lang="en")
    assert [(one["lang"], one["lexicon"] is None) for one in records] == [
        ("und", True),
        ("pt", True),
        ("en", False),
    ]


def test_listed_languages_hold_after_a_reload(pipeline):
    normalizers = Normalizers(Settings(languages="en"))
    normalizers.replace({lang: pipeline.normalizers.for_language(lang) for lang in ("en", "de")})
    assert normalizers.languages == ["en"]


@pytest.mark.parametrize(
    ("listed", "cause"), [("english", "language code"), ("de", "default_lang")]
)
def test_bad_list_of_languages_is_refused(listed, cause):
    with pytest.raises(SettingsError, match=cause):
        load_settings(languages=listed, default_lang="en")


def test_pack_is_not_opened_for_posts_that_are_clearly_in_another_language(process, tmp_path):
    shutil.copytree(shipped_pack("pt"), tmp_path / "pt")
    (tmp_path / "pt/manifest.json").write_text("damaged")
    events = [{"text": text} for text in ("thx for coming", "see u tmrw", GERMAN, "привет всем")]
    assert [one["lang"] for one in process(events, lexicon_dir=tmp_path)] == [
        "en",
        "en",
        "de",
        "ru",
    ]
    with pytest.raises(PackError):
        process({"text": "vc ta bem"}, lexicon_dir=tmp_path)


def test_language_does_not_depend_on_earlier_posts_or_on_what_is_loaded(pipeline):
    words = ["u", "im", "vc", "ta", "pk", "hab", "la", "que", "lol", "l8r", "xqzt", "انا", "no"]
    chance = Random(3)
    posts = [" ".join(chance.choices(words, k=chance.randint(1, 6))) for _ in range(200)]
    pipeline.preload()
    fresh = Pipeline(Settings()).identifier
    assert [*map(fresh.identify, posts[::-1])][::-1] == [*map(pipeline.identifier.identify, posts)]


def test_few_noisy_words_do_not_overrule_the_default(process):
    assert process({"text": "im goin 2 da store"}, default_lang="en")[0]["lang"] == "en"
    assert process({"text": "im trollin u lmao"}, default_lang="en")[0]["lang"] == "en"
    assert process({"text": "ich hab keine zeit"}, default_lang="en")[0]["lang"] == "de"


def test_greek_in_capitals_is_identified(process):
    assert process({"text": "ΟΔΟΣ"})[0]["lang"] == "el"
