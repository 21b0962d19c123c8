import csv
import shlex
from pathlib import Path

from selenium.webdriver.common.by import By
from typer.testing import CliRunner

from lexicon_builder.cli import app
from stream_norm import Normalizer
from tests.browser import overflowing, phone_screen
from tests.refresh.feed import NOISY, events, posts_with, write_events

TABLE = Path("report.words.csv")


def cells(browser, table):
    rows = browser.find_elements(By.CSS_SELECTOR, f"#{table} tbody tr")
    return [[cell.text for cell in row.find_elements(By.XPATH, "*")] for row in rows]


def test_report_shows_the_effect_and_its_table_teaches_adapt(refresh, browser, tmp_path):
    unknown = [f"=zqxv {end} zqkept @secret" for end in ("is here", "was fun", "again")]
    unknown = [post.replace("=", "= ") for post in unknown]
    posts = write_events(tmp_path / "posts.jsonl", events(posts_with(NOISY) + unknown))
    assert "30 words get another result in 33 posts" in refresh(posts, "--max-shift", 50).output
    browser.get(Path("report.html").resolve().as_uri())
    assert cells(browser, "effects") == [[NOISY, NOISY, "tomorrow", "30", posts_with(NOISY)[0]]]
    assert [row[:3] for row in cells(browser, "unknown")] == [
        ["zqxv", "", "3"],
        ["zqkept", "", "3"],
    ]
    with phone_screen(browser):
        assert overflowing(browser) == []

    header, first, second = csv.reader(TABLE.read_text("utf-8-sig").splitlines())
    assert first == ["zqxv", "", "", "3", "'= zqxv is here zqkept <user>"]
    first[1], second[1] = "the festival", "zqkept"
    with TABLE.open("w", newline="") as file:
        csv.writer(file, delimiter=";").writerows([header, first, second])
    _, *command = shlex.split(browser.find_element(By.ID, "adapt").text)
    assert CliRunner().invoke(app, command, catch_exceptions=False).exit_code == 0
    adapted, post = Normalizer.load(pack="en-adapted"), f"zqkept at zqxv {NOISY} night"
    assert adapted.normalize(post).text == "zqkept at the festival tomorrow night"
    assert adapted.unknown_words(post)[0] == []

    filled = TABLE.read_bytes()
    refresh(posts, "--max-shift", 50)
    assert TABLE.read_bytes() == filled
    assert Path("report.words.2.csv").exists()


def test_arabic_report_runs_right_to_left_and_its_commands_name_the_language(
    refresh, browser, tmp_path
):
    ends = ["اليوم", "في البيت", "مع صديقي", "مرة أخرى"]
    posts = [event | {"lang": "ar"} for event in events([f"RT @a: ضغثظقص {end}" for end in ends])]
    refresh(write_events(tmp_path / "posts.jsonl", posts), "--lang", "ar")
    browser.get(Path("report.html").resolve().as_uri())
    example = browser.find_element(By.CSS_SELECTOR, "#unknown p")
    assert example.text.startswith("RT <user>")
    assert example.value_of_css_property("direction") == "rtl"
    commands = [code.text for code in browser.find_elements(By.TAG_NAME, "code")]
    assert commands
    assert all("--lang ar" in command or " publish " in command for command in commands)
