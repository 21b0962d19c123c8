import json
from importlib.resources import files

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from stream_norm.feeds.records import SCHEMA as VERSION
from stream_norm.pack.locations import shipped_languages
from stream_norm.text.masks import MASK_KINDS

SCHEMA = json.loads(files("stream_norm.feeds").joinpath("record.schema.json").read_text())
VALIDATOR = Draft202012Validator(SCHEMA)
EVERY_KIND = "thank u @bob :) &amp; http://t.co/x1 club@example.org #fun +1 202 555 0100"
POST = {"id": "1", "text": EVERY_KIND, "lang": "en"}
COMMIT = {"collection": "app.bsky.feed.post", "rkey": "3k"}
BLUESKY = {"did": "did:plc:abc", "kind": "commit"}
RECORD = {"text": "thank u", "langs": ["en"], "createdAt": "2024-01-01T00:00:00Z"}

CASES = {
    "no id, no language": ({"text": ""}, {}),
    "no pack": (POST | {"lang": "nl"}, {}),
    "a number for a time": (POST | {"created_at": 1539202764}, {}),
    "passed fields": (POST | {"user": {"id": 7}}, {"pass_through": "user.id"}),
    "removed masks": (POST, {"mask_user": "remove", "mask_emoticon": "remove"}),
    "other masks": (POST, {"mask_preset": "htait"}),
    "romanized": (POST | {"text": "hello привет"}, {"romanize": True}),
    "bare text": (b"thank u", {"input_format": "text"}),
    "delete": ({"id": "1", "deleted": True}, {}),
    "an author": (POST | {"author": "kim"}, {"pseudonym_key": "key"}),
    "deleted account": ({"user_delete": {"id": 1}}, {"pseudonym_key": "key"}),
    "X v1.1": ({"id_str": "1", "text": "…", "extended_tweet": {"full_text": EVERY_KIND}}, {}),
    "X v1.1 delete": ({"delete": {"status": {"id": 1}}}, {}),
    "X v2 page": ({"data": [POST, POST | {"id": "2"}]}, {}),
    "Bluesky": (BLUESKY | {"commit": COMMIT | {"operation": "create", "record": RECORD}}, {}),
    "Bluesky delete": (BLUESKY | {"commit": COMMIT | {"operation": "delete"}}, {}),
    "Mastodon": ({"id": "1", "account": {}, "content": "<p>thank u</p>", "language": "en"}, {}),
    "Mastodon delete": ({"event": "delete", "payload": "1"}, {}),
}


def test_schema_is_valid_and_current():
    Draft202012Validator.check_schema(SCHEMA)
    assert SCHEMA["$defs"]["post"]["properties"]["schema"] == {"const": VERSION}


def test_every_kind_of_edit_fits(process):
    (record,) = process(POST, mask_phone="<phone>", hashtags="split")
    VALIDATOR.validate(record)
    kinds = ["word", "entity", "hashtag", *MASK_KINDS]
    assert {edit["kind"] for edit in record["edits"]} == set(kinds)


@pytest.mark.parametrize(("event", "options"), CASES.values(), ids=CASES)
def test_every_kind_of_record_fits(process, event, options):
    records = process(event, **options)
    assert records
    for record in records:
        VALIDATOR.validate(record)


@pytest.mark.parametrize("lang", shipped_languages())
def test_every_pack_gives_records_that_fit(process, pipeline, lang):
    cases = pipeline.normalizers.for_language(lang).pack.cases
    records = process([{"text": text, "lang": lang} for text in cases])
    assert any(edit["kind"] == "word" for record in records for edit in record["edits"])
    for record in records:
        VALIDATOR.validate(record)


@settings(deadline=None)
@given(st.lists(st.text(max_size=8) | st.sampled_from(EVERY_KIND.split())).map(" ".join))
def test_any_text_gives_a_record_that_fits(process, text):
    VALIDATOR.validate(*process(POST | {"text": text}))


@pytest.mark.parametrize(
    "change",
    [
        {"schema": 2},
        {"id": 1},
        {"deleted": True},
        {"hashtags": [{"tag": "#fun"}]},
        {"edits": [{"start": 0, "end": 4, "kind": "user", "from": "@bob", "to": "<user>"}]},
        {"edits": [{"start": 0, "end": 1, "kind": "word", "from": "u", "to": "you"}]},
        {"edits": [{"start": 0, "end": 2, "kind": "emoticon", "from": ":)", "to": ""}]},
    ],
)
def test_a_damaged_record_does_not_fit(process, change):
    assert not VALIDATOR.is_valid(process(POST)[0] | change)


def test_a_field_of_a_later_release_fits(process):
    VALIDATOR.validate(process(POST)[0] | {"mood": "fine"})
