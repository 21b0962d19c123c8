import pytest

# Dutch has no pack, so these tests see masks alone.
CUT = {"id": 7, "id_str": "7", "lang": "nl", "text": "een twee…", "user": {"screen_name": "writer"}}
WHOLE = "een twee drie"
RETWEET = {"id": "8", "lang": "nl", "text": "RT @writer: een…"}
REFERENCE = {"type": "retweeted", "id": "7"}


@pytest.mark.parametrize(
    "event",
    [
        CUT | {"extended_tweet": {"full_text": WHOLE}},
        CUT | {"full_text": WHOLE},
        {"statuses": [CUT | {"full_text": WHOLE}]},
        {"data": CUT | {"note_tweet": {"text": WHOLE}}, "matching_rules": []},
        CUT | {"text": WHOLE, "quoted_status": {"text": "vier"}, "extended_tweet": None},
    ],
)
def test_full_text_is_read(process, event):
    assert process(event) == [
        {"schema": 1, "id": "7", "lang": "nl", "lexicon": None, "text": WHOLE, "edits": []}
    ]


@pytest.mark.parametrize(
    "event",
    [
        RETWEET | {"retweeted_status": CUT | {"text": WHOLE}},
        RETWEET | {"retweeted_status": CUT | {"extended_tweet": {"full_text": WHOLE}}},
        RETWEET | {"referenced_tweets": [REFERENCE | {"text": WHOLE}]},
        {
            "data": [RETWEET | {"referenced_tweets": [REFERENCE]}],
            "includes": {"tweets": [{"id": "7", "text": "een", "note_tweet": {"text": WHOLE}}]},
        },
    ],
)
def test_truncated_retweet_is_completed(process, event):
    [record] = process(event)
    assert (record["id"], record["text"]) == ("8", f"RT <user>: {WHOLE}")


def test_retweet_without_its_original_keeps_its_text(process):
    [record] = process({"data": RETWEET | {"referenced_tweets": [REFERENCE]}})
    assert record["text"] == "RT <user>: een…"


def test_id_str_wins_over_a_rounded_id(process):
    [record] = process(CUT | {"id": 1.2345678901234568e18, "id_str": "1234567890123456789"})
    assert record["id"] == "1234567890123456789"


@pytest.mark.parametrize(
    "event",
    [
        {"delete": {"status": {"id": 7, "id_str": "7", "user_id": 3}}},
        {"data": {"delete": {"tweet": {"id": "7", "author_id": "3"}}}},
        {"id": 7, "deleted": True},
    ],
)
def test_delete_is_passed_on(process, event):
    assert process(event) == [{"schema": 1, "id": "7", "deleted": True}]


@pytest.mark.parametrize(
    "event",
    [
        {"limit": {"track": 12}},
        {"scrub_geo": {"user_id": 3}},
        {"disconnect": {"code": 4}},
        {"delete": {"favorite": {"tweet_id": 7}}},
        {"event": "favorite", "source": {}, "target": {}, "target_object": CUT},
        {"data": {"user_protect": {"user": {"id": "3"}}}},
        {"errors": [{"title": "operational-disconnect"}]},
        {"meta": {"result_count": 0}},
        {"id": "7", "action": "delete", "reason": "scrub_geo"},
        {"data": {"event_uuid": "1", "event_type": "dm.received", "payload": CUT}},
        {"data": {"event_uuid": "1", "event_type": "profile.update.bio", "payload": {}}},
    ],
)
def test_notice_is_skipped(process, event):
    assert process(event) == []


def test_old_version_of_a_tweet_does_not_delete_the_newer(process):
    records = process(CUT | {"edit_history_tweet_ids": ["6", "7", "8"]})
    assert [(record["id"], "deleted" in record) for record in records] == [
        ("7", False),
        ("6", True),
    ]


def test_account_activity_gives_no_direct_message(process):
    activity = {
        "for_user_id": "3",
        "direct_message_events": [{"message_create": {"message_data": {"text": "geheim"}}}],
        "tweet_delete_events": [{"status": {"id": "7", "user_id": "3"}}],
    }
    assert process(activity) == [{"schema": 1, "id": "7", "deleted": True}]
