import gzip
from pathlib import Path

import orjson
import pytest

from lexicon_builder.refresh.files import Files
from lexicon_builder.refresh.intake import Fate, Intake
from lexicon_builder.refresh.options import Options
from lexicon_builder.refresh.state import STATE_FILE, Publish, load_state, save_state
from lexicon_builder.refresh.window import POSTS_PER_AUTHOR, RecentPost, Window
from stream_norm.errors import StreamNormError
from stream_norm.settings import Settings
from tests.refresh.feed import events, write_events

TEXT = "see you later"
SKY_POST = {"collection": "app.bsky.feed.post", "rkey": "1", "record": {"text": TEXT}}


def read(path, **options):
    window, settings = Window(b"salt", 10), Settings()
    intake = Intake(window, settings, Options("en", Path(), **options))
    Files(settings, [path]).read(intake, afresh=True)
    return window, intake


@pytest.mark.parametrize(
    "event",
    [
        {"text": TEXT, "user": {"id_str": "7", "screen_name": "changing"}},
        {"data": {"text": TEXT, "author_id": "7"}},
        {"content": f"<p>{TEXT}</p>", "account": {"id": "7"}},
        {"did": "7", "kind": "commit", "commit": SKY_POST},
        {"text": TEXT, "author": 7},
    ],
)
def test_each_feed_gives_its_author(tmp_path, event):
    window, _ = read(write_events(tmp_path / "events", [event]))
    assert [post[:2] for post in window] == [(TEXT, window.hashed("7"))]


def test_a_table_gives_its_author_column(tmp_path):
    path = tmp_path / "posts.csv.gz"
    path.write_bytes(gzip.compress(f"Poster;Text\n7;{TEXT}\n8;a;b\n".encode()))
    window, intake = read(path, author_field="Poster")
    assert [post[:2] for post in window] == [(TEXT, window.hashed("7"))]
    assert "line 3" in intake.problems[0]


@pytest.mark.parametrize(("name", "content"), [("a.txt", TEXT), ("a.norm", "see\nyou\nlater\tx")])
def test_posts_with_no_author_are_taken_only_on_trust(tmp_path, name, content):
    (path := tmp_path / name).write_text(content)
    assert len(read(path)[0]) == 0
    assert [post.text for post in read(path, trust_anonymous=True)[0]] == [TEXT]


def test_retweets_deleted_posts_and_other_languages_stay_out(tmp_path):
    posts = events([TEXT, f"RT @someone: {TEXT}!", "to be deleted", "long " * 300])
    others = [{"id": "2", "deleted": True}, {"text": "bis später", "lang": "de", "author": "a"}]
    window, intake = read(write_events(tmp_path / "a.jsonl", posts, others))
    assert [post.text for post in window] == [TEXT]
    fates = (Fate.REPEATED, Fate.DELETED, Fate.TOO_LONG, Fate.FOREIGN)
    assert intake.counts == {Fate.TAKEN: 2, **dict.fromkeys(fates, 1)}


def test_the_window_is_bounded_and_one_author_cannot_flush_it():
    window = Window(b"salt", POSTS_PER_AUTHOR + 10)
    for size in range(1, 500):
        window.add(RecentPost("a" * size, str(size), str(size)))
    for size in range(1, 500):
        window.add(RecentPost("b" * size, "flood"))
    assert len(window) == POSTS_PER_AUTHOR + 10
    assert [post.author for post in window][:10] == [str(size) for size in range(490, 500)]


def test_a_rollback_withdraws_only_what_came_after(tmp_path):
    state = load_state(tmp_path, 10)
    for parent, word in (("en-1", "one"), ("en-2", "two"), ("en-3", "three")):
        state.note_publish(Publish(parent, [word]))
    save_state(state, tmp_path)
    state = load_state(tmp_path, 10)
    state.note_rollback("en-4")
    assert state.withdrawn == []
    state.note_rollback("en-2")
    assert state.withdrawn == ["two", "three"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"half", "is damaged"), (gzip.compress(orjson.dumps({"format": 99})), "state format 99")],
    ids=["damaged", "newer"],
)
def test_an_unusable_state_is_named(tmp_path, content, cause):
    (tmp_path / STATE_FILE).write_bytes(content)
    with pytest.raises(StreamNormError, match=cause):
        load_state(tmp_path, 10)
