"""The worker's page, in headless Chromium. With SCREENSHOTS set to a folder, pictures go there."""

import json
import os
import shutil
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

from tests.service.harness import wait_for

CHROMIUM, DRIVER = shutil.which("chromium"), shutil.which("chromedriver")
QUIET = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-dev-shm-usage",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
MARKUP = '<img src=x onerror="document.title=1"> <script>document.title=1</script>'
POSTS = [("en", f"thank u zqxjkvw zqbold {MARKUP}"), ("en", "c u l8r"), ("ar", "جمييييل جدااااا")]

pytestmark = [
    pytest.mark.any_broker,
    pytest.mark.skipif(not (CHROMIUM and DRIVER), reason="needs chromium and chromedriver"),
]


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


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = CHROMIUM
    for argument in [*QUIET, *["--no-sandbox"] * (os.geteuid() == 0), "--window-size=1280,1200"]:
        options.add_argument(argument)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(DRIVER)) as browser:
        yield browser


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


def test_arabic_is_shown_right_to_left(page):
    assert explain(page, "جمييييل يا @bob !", "ar") == "جميل يا <user> !"
    for name in ("text", "result"):
        assert page.find_element(By.ID, name).value_of_css_property("direction") == "rtl"


def test_text_that_is_too_long_gets_its_cause(page):
    assert "2,500 characters" in explain(page, "word " * 500, "en")
