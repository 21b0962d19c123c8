"""The worker's page, in headless Chromium. With SCREENSHOTS set to a folder, pictures go there."""

import json
import os
from pathlib import Path

import pytest
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

from stream_norm.service.lexicons import fleet
from stream_norm.settings import Settings
from tests.browser import overflowing, phone_screen
from tests.service.harness import header, wait_for

MARKUP = '<img src=x onerror="document.title=1"> <script>document.title=1</script>'
POSTS = [("en", f"thank u zqxjkvw zqbold {MARKUP}"), ("en", "c u l8r"), ("ar", "جمييييل جدااااا")]

pytestmark = pytest.mark.any_broker


@pytest.fixture(scope="module")
def address(open_harness):
    with open_harness() as harness:
        (harness.folder / "en").mkdir()
        (harness.folder / "en/overrides.tsv").write_text("zqbold\t<b>bold</b>\n")
        events = [json.dumps({"id": "1", "text": text, "lang": lang}) for lang, text in POSTS]
        harness.send(*events * 20)
        worker = harness.start_worker("stream_norm", lexicon_dir=harness.folder)
        harness.wait_for_commit(60)
        yield f"http://{harness.web_address(worker)}/"


@pytest.fixture
def page(browser, address, request):
    browser.get_log("browser")
    browser.get(address)
    wait_for(lambda: text_of(browser, "state") == "Ready")
    yield browser
    if folder := os.environ.get("SCREENSHOTS"):
        browser.save_screenshot(Path(folder, f"{request.node.name}.png"))
    assert browser.title == "stream-norm"
    assert browser.find_elements(By.CSS_SELECTOR, "main :is(img, script, b)") == []


def text_of(page, name):
    return page.find_element(By.ID, name).text


def rows(page, name):
    script = "return [...arguments[0].rows].map(row => [...row.cells].map(cell => cell.innerText))"
    return page.execute_script(script, page.find_element(By.ID, name))


def explain(page, text, lang):
    page.execute_script("document.getElementById('text').value = arguments[0]", text)
    Select(page.find_element(By.ID, "language")).select_by_value(lang)
    page.find_element(By.TAG_NAME, "button").click()
    return wait_for(lambda: text_of(page, "result") or text_of(page, "error"))


def test_page_shows_the_stream_and_loads_nothing_from_outside(page, address):
    wait_for(lambda: text_of(page, "lag-now") == "0")
    assert "posts: 60 " in text_of(page, "totals")
    assert ["en", "u", "you", "40"] in rows(page, "edits")
    assert ["en", "zqbold", "<b>bold</b>", "20"] in rows(page, "edits")
    assert ["en", "zqxjkvw", "20"] in rows(page, "unknown")
    assert any(version.startswith("en-") for _, version, _ in rows(page, "lexicons"))
    script = "return [...document.querySelectorAll('path')].map(path => path.getAttribute('d'))"
    assert [line[0] for line in page.execute_script(script)] == ["M", "M"]
    loaded = page.execute_script("return performance.getEntriesByType('resource').map(e => e.name)")
    assert set(loaded) == {f"{address}status"}
    assert page.get_log("browser") == []


def test_markup_in_an_explained_text_stays_text(page):
    result = explain(page, f"thank u zqbold {MARKUP}", "en")
    assert result.startswith("thank you <b>bold</b> <")
    assert result.endswith("</script>")
    assert ["u", "you"] in [row[:2] for row in rows(page, "steps")]


@pytest.mark.parametrize(("lang", "why"), [("ar", "as given"), ("", "identified from the text")])
def test_direction_follows_the_language_and_not_the_first_letter(page, lang, why):
    result = explain(page, "RT @bob: هذا الكتاب جمييييل يا صديقي !", lang)
    assert result == "RT <user>: هذا الكتاب جميل يا صديقي !"
    assert f"Language: ar, {why}" in text_of(page, "source")
    for name in ("text", "result"):
        assert page.find_element(By.ID, name).value_of_css_property("direction") == "rtl"


def test_explanation_gives_reasons_and_a_legend_and_fits_a_phone(page):
    with phone_screen(page):
        explain(page, f"thank u Zqxjkvw for the accomodations zqxjkvw {'zqx' * 20} @bob", "en")
        methods = {row[0]: row[2] for row in rows(page, "steps")}
        assert (methods["thank"], methods["Zqxjkvw"]) == ("keep\ncorrect", "keep\nname")
        assert "In context" in text_of(page, "legend")
        assert overflowing(page) == []


def test_page_follows_a_worker_from_dead_letters_to_fixed_words_to_its_end(browser, harness):
    harness.send(*[b'{"body": "hello"}'] * 3)
    worker = harness.start_worker("stream_norm")
    browser.get(f"http://{harness.web_address(worker)}/")
    wait_for(lambda: "Every event is becoming a dead letter" in text_of(browser, "state"))
    cause = header(harness.read(harness.dead)[-1], "error").decode()
    assert text_of(browser, "state").endswith(cause)

    def listed():
        return {row[1] for name in ("edits", "unknown") for row in rows(browser, name)[1:]}

    harness.send(json.dumps({"text": "thank u ppl zqxa zqxb zqxc zqxd", "lang": "en"}))
    wait_for(lambda: text_of(browser, "state") == "Ready")
    assert listed() == {"u", "ppl", "zqxa", "zqxb", "zqxc", "zqxd"}
    settings = Settings(**harness.settings)
    fleet.set_overrides(settings, "en", {"ppl": "ppl", "zqxa": "zqxa", "zqxb": "fixed"})
    fleet.set_names(settings, ["Zqxc"])
    wait_for(lambda: listed() == {"u", "zqxd"})

    wait_for(lambda: text_of(browser, "lag-now") == "0")
    worker.stop()
    wait_for(lambda: "does not answer; the figures are from" in text_of(browser, "state"))
    assert text_of(browser, "rate-now") == text_of(browser, "lag-now") == "unknown"


def test_text_that_is_too_long_gets_its_cause(page):
    assert "2,500 characters" in explain(page, "word " * 500, "en")
