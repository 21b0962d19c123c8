import pytest

COMMENT = {"id": "c1", "body": "hoi u/naam", "subreddit": "s", "lang": "nl", "created_utc": 7}
SUBMISSION = {"id": "s1", "title": "kop", "selftext": "", "lang": "nl"}


def listing(*children):
    things = [{"kind": kind, "data": data} for kind, data in children]
    return {"kind": "Listing", "data": {"children": things}}


def test_thread_gives_each_comment_before_its_replies(process):
    answered = COMMENT | {"replies": listing(("t1", COMMENT | {"id": "c2", "replies": ""}))}
    comments = listing(("t1", answered), ("more", {"count": 3}), ("t1", COMMENT | {"id": "c3"}))
    records = process([listing(("t3", SUBMISSION)), comments])
    assert [record["id"] for record in records] == ["s1", "c1", "c2", "c3"]
    assert (records[1]["text"], records[1]["created_at"]) == ("hoi <user>", 7)


@pytest.mark.parametrize("selftext", ["", None, "[removed]"])
def test_submission_with_no_text_is_its_title(process, selftext):
    assert process(SUBMISSION | {"selftext": selftext})[0]["text"] == "kop"


@pytest.mark.parametrize(
    "event",
    [
        COMMENT | {"body": "[deleted]"},
        COMMENT | {"body": "[removed]"},
        SUBMISSION | {"selftext": "[deleted]"},
    ],
)
def test_what_is_gone_is_a_delete(process, event):
    assert process(event) == [{"schema": 1, "id": event["id"], "deleted": True}]


def test_private_message_is_skipped(process):
    message = COMMENT | {"subreddit": None, "dest": "naam"}
    assert process(listing(("t4", message))) == process(message, text_field="body") == []
