import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import stream_norm
from stream_norm.errors import BadInputError, PackError
from stream_norm.pipeline.pipeline import BadPageError, Pipeline
from stream_norm.settings import Settings

ENGLISH_PACK = Path(stream_norm.__file__).parent / "packs/en"


def test_record_of_the_simple_event(process):
    event = {"id": "1", "text": "thank u @bob :)", "lang": "en", "author": "writer"}
    [record] = process(event)
    assert record.pop("lexicon").startswith("en-")
    word = record["edits"][0]
    assert word.pop("method")
    assert word.pop("category") == "shortening"
    assert 0 < word.pop("confidence") <= 1
    assert record == {
        "schema": 1,
        "id": "1",
        "lang": "en",
        "text": "thank you <user> <emoticon>",
        "edits": [
            {"start": 6, "end": 7, "kind": "word", "from": "u", "to": "you"},
            {"start": 8, "end": 12, "kind": "user", "to": "<user>"},
            {"start": 13, "end": 15, "kind": "emoticon", "from": ":)", "to": "<emoticon>"}
            | {"polarity": "positive"},
        ],
    }


@pytest.mark.parametrize("number", [0, 2**53 + 1, 2**64 - 1, 2**64 + 1, -(2**63) - 1, 10**400 + 1])
def test_integer_ids_are_exact(process, number):
    event = {"id": number, "text": ""}
    assert [record["id"] for record in process(event) + process([event])] == [str(number)] * 2


def test_whole_id_written_with_a_point(process):
    assert process({"id": 12.0, "text": ""})[0]["id"] == "12"


def test_half_an_emoji_does_not_lose_the_post(process):
    [record] = process(rb'{"id": "1", "lang": "nl", "text": "hoi \ud83d @name"}')
    assert record["text"] == "hoi \ufffd <user>"
    assert record["edits"][0]["start"] == 6


def test_bad_item_does_not_lose_the_page(process):
    page = {
        "data": [{"id": "1", "text": "a"}, {"id": "2"}, {"text": "b" * 9}, {"id": 4, "text": ""}]
    }
    with pytest.raises(BadPageError, match=r"2 of the page's 4 items .* item 2") as caught:
        process(page, max_characters=8)
    assert [json.loads(record)["id"] for record in caught.value.records] == ["1", "4"]


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (b"", "not JSON"),
        (b'{"text": "secret', "not JSON"),
        (b'{"text": "secret \xff"}', "not UTF-8"),
        ('{"text": "secret"}'.encode("utf-16-le"), "UTF-16"),
        (b'"secret"', "not a JSON object"),
        (b'{"body": "secret"}', "text_field"),
        (b'{"body": "secret", "limit": 3}', "text_field"),
        (b'{"text": ["secret"]}', "not a string"),
        (b'{"text": null}', "missing or null"),
        (b'{"text": "secret", "id": 1.5e18}', "not an exact integer"),
        (b'{"text": "secret", "id": true}', "the id"),
        (b'{"delete": {}}', "names no post"),
        pytest.param(b"[" * 100_000, "nested", id="nested"),
        pytest.param(b'{"text": "%s"}' % (b"secret" * 20_000), "characters", id="long post"),
        pytest.param(b"secret" * 1_400_000, "max_record_bytes", id="long record"),
        pytest.param(b"[%s1]" % (b"1," * 500_000), "over 10,000 of the page's", id="no posts"),
        pytest.param(b"[%s1]" % (b"[]," * 500_000), "500,001 arrays", id="only brackets"),
    ],
)
def test_refusal_names_the_cause_and_quotes_no_text(process, value, cause):
    with pytest.raises(BadInputError, match=cause) as caught:
        process(value)
    assert "secret" not in str(caught.value)


def test_largest_page_of_x_is_within_the_limits(process):
    tweets = [{"id": str(number), "text": "a", "more": "x" * 15_000} for number in range(500)]
    assert len(process({"data": tweets})) == 500


def test_field_paths_leave_known_feeds_readable(process):
    paths = {"text_field": "parts.0.body", "id_field": "key", "lang_field": "meta.locale"}
    [record] = process({"parts": [{"body": "@a hoi"}], "key": 9, "meta": {"locale": "nl"}}, **paths)
    assert (record["id"], record["lang"], record["text"]) == ("9", "nl", "<user> hoi")
    assert process({"limit": {"track": 1}}, **paths) == []


def test_plain_text_topic(process):
    [record] = process(b'{"text": 1} @name', input_format="text")
    assert (record["id"], record["text"]) == (None, '{"text": 1} <user>')


def test_named_fields_pass_through_exactly(process):
    event = {"text": "", "user": {"id": 2**70 + 1, "name": "writer"}, "geo": [1.5, 2]}
    [record] = process(event, pass_through="user.id,geo,absent")
    assert record["input"] == {"user.id": str(2**70 + 1), "geo": [1.5, 2]}


def test_masks_override_their_preset(process):
    event = {"lang": "nl", "text": "@a https://example.org a@example.org :)"}
    [record] = process(event, mask_preset="htait", mask_url="keep", mask_email="remove")
    assert record["text"].split() == ["uuser", "https://example.org", "positive_emoticon"]


def test_missing_lexicon_folder_leaves_the_shipped_packs(process, tmp_path):
    [record] = process({"lang": "en", "text": "thank u"}, lexicon_dir=tmp_path / "missing")
    assert record["text"] == "thank you"


def test_pack_in_the_lexicon_folder_serves_instead_of_the_shipped_one(process, tmp_path):
    shutil.copytree(ENGLISH_PACK, tmp_path / "en")
    assert (
        process({"lang": "en", "text": "thank u"}, lexicon_dir=tmp_path)[0]["text"] == "thank you"
    )
    (tmp_path / "en/manifest.json").write_text("damaged")
    with pytest.raises(PackError):
        Pipeline(Settings(lexicon_dir=tmp_path)).preload()


FIELDS = st.sampled_from(
    [
        *["id", "id_str", "text", "full_text", "lang", "created_at", "deleted", "delete", "status"],
        *["data", "includes", "tweets", "referenced_tweets", "retweeted_status", "note_tweet"],
        *["did", "kind", "commit", "content", "account", "reblog", "event", "payload", "stream"],
        *["$type", "uri", "record", "post", "thread", "body", "selftext", "subreddit", "children"],
        *["type", "tweet", "event_type", "event_uuid", "for_user_id", "tweet_edit", "edit_history"],
    ]
)
VALUES = st.recursive(
    st.one_of(
        st.sampled_from([None, True, "RT @a: b", "update", "delete", "commit", "\ud83d", "<a>"]),
        st.integers(),
        st.floats(),
        st.text(max_size=8),
    ),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(FIELDS, inner, max_size=6),
    max_leaves=12,
)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.dictionaries(FIELDS, VALUES, max_size=6))
def test_any_event_gives_records_or_a_refusal(process, event):
    try:
        records = process(event)
    except BadInputError:
        return
    assert all(isinstance(record["id"], str | None) for record in records)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["u", "@a", ":)", "😀", "&amp;", " "]) | st.text(max_size=3)))
def test_edits_of_a_record_replay_to_its_text(process, pieces):
    text = "".join(pieces)
    [record] = process({"text": text, "lang": "en"})
    for edit in reversed(record["edits"]):
        text = text[: edit["start"]] + edit["to"] + text[edit["end"] :]
    assert text == record["text"]
