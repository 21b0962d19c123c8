import json
import runpy
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from stream_norm.pipeline.pipeline import Pipeline
from stream_norm.settings import Settings
from tests.service.harness import PATIENCE_SECONDS, Harness

SCRIPT = Path(__file__).parents[2] / "examples" / "trending.py"
EXAMPLE = runpy.run_path(str(SCRIPT))


def event(post_id, text):
    return {"id": post_id, "text": text, "lang": "en"}


def message(offset, record, partition=0, topic_id="a"):
    source = {"topic": "raw", "partition": 0, "offset": offset, "item": 0, "topic_id": topic_id}
    headers = [(f"source_{name}", str(value).encode()) for name, value in source.items()]
    value = json.dumps({"edits": []} | record)
    return SimpleNamespace(partition=partition, headers=headers, key=None, value=value)


def test_counts_what_the_worker_wrote_twice(broker, pytestconfig, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    events = [
        event("1", "@bob ppl ppl :)"),
        [event("2", "people"), event(None, "ppl #MatchDay")],
        event("3", "secret"),
        {"id": "3", "deleted": True},
        event("4", "private"),
    ]
    with Harness(broker, tmp_path, pytestconfig.getoption("--broker") == "kafka") as harness:
        harness.create_topic(harness.input)
        harness.send(*map(json.dumps, events), {"key": "4", "value": None, "partition": 0})
        harness.start_worker("stream_norm")
        harness.wait_for_commit(len(events) + 1)
        outputs = harness.read(harness.output)
        producer = harness.producer()
        for one in outputs:
            copy = one.value(), one.key(), one.partition()
            producer.produce(harness.output, *copy, headers=one.headers())
        assert producer.flush(PATIENCE_SECONDS) == 0
    options = [f"--broker={broker}", f"--topic={harness.output}", f"--count={2 * len(outputs)}"]
    output = subprocess.check_output(
        [sys.executable, SCRIPT, *options], text=True, timeout=PATIENCE_SECONDS
    )
    last_report = output.strip().split("\n\n")[-1]
    assert [" ".join(line.split()) for line in last_report.splitlines()] == [
        "Posts: 3; authors: 3; repeats dropped: 7",
        "As written Normalized Hashtags",
        "2 ppl 3 people 1 match day",
        "1 #matchday 1 day",
        "1 people 1 match",
    ]


def test_an_author_counts_once_until_the_account_is_deleted():
    pipeline, trends = Pipeline(Settings(pseudonym_key="key")), EXAMPLE["Trends"](window=9)
    posts = [("1", "#GoodNight"), ("1", "#GoodNight"), ("2", "#good_night"), ("3", "#GoodNight")]
    events = [event(None, text) | {"author_id": author} for author, text in posts]
    events.insert(1, {"user_delete": {"user": {"id": "3"}}})
    for offset, record in enumerate(pipeline.process(json.dumps(events).encode())):
        trends.add(message(offset, json.loads(record)))
    assert [" ".join(line.split()) for line in trends.report(1).splitlines()] == [
        "Posts: 3; authors: 2; repeats dropped: 0",
        "As written Normalized Hashtags",
        "1 #good_night 2 good 2 good night",
    ]


def test_written_text_undoes_the_words_and_keeps_the_masks():
    post = event("1", "😍 @someone_else thank u &amp; idk http://t.co/x1 Ppl")
    (record,) = map(json.loads, Pipeline(Settings()).process(json.dumps(post).encode()))
    assert record["text"] == "<emoticon> <user> thank you & i don't know <url> People"
    assert EXAMPLE["written_text"](record) == "<emoticon> <user> thank u & idk <url> Ppl"


@pytest.mark.parametrize(
    ("messages", "kept"),
    [
        ([message(0, {"id": "1", "deleted": True}), message(1, event("1", "one"))], []),
        ([message(5, event("1", "one")), message(2, event("2", "two"), 1)], ["one", "two"]),
        ([message(at, event(str(at), f"word{at}")) for at in range(3)], ["word1", "word2"]),
        ([message(5, event("1", "old")), message(0, event("2", "new"), 0, "b")], ["old", "new"]),
    ],
    ids=["a delete that comes early", "one source, two partitions", "a full window", "a new input"],
)
def test_posts_that_are_kept(messages, kept):
    trends = EXAMPLE["Trends"](window=2)
    for one in messages:
        trends.add(one)
    assert [term for post in trends.posts.values() if post for term in post.terms[1]] == kept
