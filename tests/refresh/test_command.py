import gzip
from pathlib import Path

import pytest

from lexicon_builder.refresh.state import STATE_FILE, locked
from stream_norm import Normalizer
from tests.refresh.feed import NOISY, events, posts_with, write_events

# Nearly every post of the small feed has the new spelling.
DENSE = ("--max-shift", 50)


def test_a_spelling_is_learned_over_two_refreshes_and_reported(refresh, tmp_path):
    posts = [f"{post} <b>@secret_handle https://secret.example/x" for post in posts_with(NOISY)]
    first = write_events(tmp_path / "first.jsonl", events(posts[::8]))
    assert "0 added" in refresh(first, *DENSE).output
    second = write_events(tmp_path / "second.jsonl", events(posts[1::2], start=100))
    result = refresh(second, "--pack", "next", *DENSE)

    assert (result.exit_code, "1 added" in result.output) == (0, True)
    probe = f"call me {NOISY} please"
    assert Normalizer.load("en").normalize(probe).text == probe
    assert Normalizer.load(pack="next").normalize(probe).text == "call me tomorrow please"
    report = Path("report.html").read_text()
    assert f"<mark>{NOISY}</mark>" in report
    assert "&lt;b&gt;&lt;user&gt; &lt;url&gt;" in report
    assert "19 posts by 19 authors" in report
    stored = gzip.decompress(Path("state/en", STATE_FILE).read_bytes()).decode()
    for private in ("secret", "writer-"):
        assert private not in report + stored


def test_a_refused_pack_is_reported_and_not_written(refresh, tmp_path):
    gold = tmp_path / "gold.norm"
    gold.write_text(f"see\tsee\nyou\tyou\n{NOISY}\t{NOISY}\n")
    posts = write_events(tmp_path / "posts.jsonl", events(posts_with(NOISY)))
    result = refresh(posts, "--gold", gold, "--max-changes", 0)

    assert result.exit_code == 1
    assert not Path("next").exists()
    for check in ("Gold gold.norm", "Entries changed", "Output changed"):
        assert f"{check} (" in result.output
        assert f"{check} (" in Path("report.html").read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["plain.txt"], "--trust-anonymous"),
        (["plain.txt", "--format", "jsonl"], "plain.txt, line 1: not JSON"),
        (["missing.txt"], "cannot read missing.txt"),
        (["empty.txt"], "no posts in en"),
        (["plain.txt", "--every", "soon"], "--every cannot be 'soon'"),
        (["plain.txt", "--lang", "zu"], "no pack for 'zu'"),
        (["plain.txt", "--gold", "empty.txt"], "holds no tokens"),
    ],
)
def test_bad_input_names_its_cause(refresh, arguments, cause):
    Path("plain.txt").write_text("see you later\n")
    Path("empty.txt").touch()
    result = refresh(*arguments)
    assert (result.exit_code, cause in result.output) == (2, True), result.output


def test_two_refreshes_do_not_share_a_state(refresh):
    with locked(Path("state/en")):
        assert "another refresh is using" in refresh("posts.txt").output


def test_an_interval_does_nothing_while_no_post_is_new(refresh, tmp_path, monkeypatch):
    posts = write_events(tmp_path / "posts.jsonl", events(["see you later"]))
    steps = iter([lambda: None, lambda: write_events(posts, events(["good morning"]))])

    def wait(_seconds):
        if (step := next(steps, None)) is None:
            raise KeyboardInterrupt
        step()

    monkeypatch.setattr("lexicon_builder.commands.refresh.sleep", wait)
    output = refresh(posts, "--every", "1h").output
    assert (output.count("Posts:"), output.count("Gate:")) == (3, 2)
