import pytest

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
    event = {"text": "c u l8r @name"}
    [masked] = process(event)
    assert (masked["lang"], masked["text"]) == ("und", "c u l8r <user>")
    [normalized] = process(event, default_lang="en")
    assert normalized["lang"] == "en"
    assert " you " in normalized["text"]


def test_few_noisy_words_do_not_overrule_the_default(process):
    assert process({"text": "im goin 2 da store"}, default_lang="en")[0]["lang"] == "en"
    assert process({"text": "ich hab keine zeit"}, default_lang="en")[0]["lang"] == "de"


def test_greek_in_capitals_is_identified(process):
    assert process({"text": "ΟΔΟΣ"})[0]["lang"] == "el"
