import hmac
import json

import pytest

from stream_norm import Masks, Normalizer, apply_edits
from stream_norm.errors import SettingsError
from stream_norm.pipeline.pipeline import Pipeline
from stream_norm.settings import Settings, load_settings

KEYED = {"pseudonym_key": "a long key", "mask_user": "<{pseudonym}>", "languages": "nl"}
DID = "did:plc:zq1"
SECOND = "network.bsky.jetstream.subscribeEvents"
GONE = {"active": False, "status": "deleted", "did": DID}


def pseudonym(name):
    return hmac.digest(b"a long key", name.encode(), "sha256").hex()[:16]


def skeet(did, **record):
    commit = {"collection": "app.bsky.feed.post", "rkey": "3k", "record": {"text": "", **record}}
    return {"did": did, "kind": "commit", "commit": commit}


def toot(url, content="", **fields):
    return {"account": {"id": "1", "url": url, "uri": f"{url}/1"}, "content": content, **fields}


FACET = {
    "index": {"byteStart": 3, "byteEnd": 9},
    "features": [{"$type": "app.bsky.richtext.facet#mention", "did": DID}],
}
# A post by an account, and one that mentions it after "é ".
PAIRS = {
    "simple": ({"text": "", "author": "Zq_1"}, {"text": "é @ZQ\\_1"}),
    "X v1.1": (
        {"text": "", "user": {"id_str": "77"}},
        {"text": "é @zq", "entities": {"user_mentions": [{"screen_name": "Zq", "id_str": "77"}]}},
    ),
    "X v2": (
        {"text": "", "author_id": "77"},
        {"text": "é @zq", "entities": {"mentions": [{"username": "zq", "id": "77"}]}},
    ),
    "Bluesky": (skeet(DID), skeet("did:plc:2", text="é @zq.me", facets=[FACET])),
    "Mastodon": (
        toot("https://m.example/@zq"),
        toot("u", "é @zq", mentions=[{"username": "zq", "url": "https://m.example/@zq"}]),
    ),
    "Reddit": (
        {"body": "", "subreddit": "a", "author": "Zq-1", "author_fullname": "t2_1"},
        {"body": "é /u/zq-1", "subreddit": "a"},
    ),
    "Discord": ({"text": "", "author": {"id": "41234"}}, {"text": "é <@!41234>"}),
}


@pytest.mark.parametrize("events", PAIRS.values(), ids=PAIRS)
def test_mention_has_the_pseudonym_of_the_author(process, events):
    own, mention = records = process(list(events), **KEYED)
    assert mention["text"] == f"é <{own['author']}>"
    assert "zq" not in json.dumps(records).lower()


def test_pseudonym_is_an_hmac_that_depends_on_the_key(process):
    event = {"text": "", "by": {"name": "@Kim"}}
    assert process(event, **KEYED, author_field="by.name")[0]["author"] == pseudonym("kim")
    assert process(event, pseudonym_key="b", author_field="by.name")[0]["author"] != pseudonym(
        "kim"
    )


def test_no_key_or_no_author_gives_no_author(process):
    assert "author" not in process({"text": "", "author": "kim"})[0]
    events = [{"text": ""}, {"body": "", "subreddit": "a", "author": "[deleted]"}]
    assert ["author" in one for one in process(events, **KEYED)] == [False, False]


@pytest.mark.parametrize(
    ("post", "notice"),
    [
        (skeet(DID), {"did": DID, "kind": "account", "account": GONE}),
        (skeet(DID), {"payload": {"$type": f"{SECOND}#account", "did": DID, "account": GONE}}),
        ({"text": "", "author_id": "77"}, {"data": {"user_delete": {"user": {"id": "77"}}}}),
        ({"text": "", "user": {"id": 77}}, {"user_delete": {"id": 77}}),
    ],
)
def test_deleted_account_reaches_consumers_only_with_a_key(process, post, notice):
    [record] = process(post, **KEYED)
    expected = {"schema": 1, "id": None, "author": record["author"], "deleted": True}
    assert process(notice, **KEYED) == [expected]
    assert process(notice) == []


@pytest.mark.parametrize("account", [{"active": False, "status": "deactivated"}, {"active": True}])
def test_account_that_may_come_back_is_not_deleted(process, account):
    assert process({"did": DID, "kind": "account", "account": account}, **KEYED) == []


def test_library_makes_pseudonyms_in_edits_that_replay():
    normalizer = Normalizer(None, masks=Masks("@{pseudonym}"), pseudonym_key="a long key")
    post = "<b>@Kim</b> u/kim <@U02AB|Kim Q>"
    result = normalizer.normalize(post)
    assert result.text == "@{0} @{0} @{1}".format(pseudonym("kim"), pseudonym("u02ab"))
    assert apply_edits(post, result.edits) == result.text


def test_pseudonym_with_no_key_is_refused():
    with pytest.raises(SettingsError, match="pseudonym_key"):
        Pipeline(Settings(mask_user="{pseudonym}"))


def test_key_is_read_from_a_file_as_editors_save_it(process, tmp_path):
    path = tmp_path / "key"
    path.write_text("\ufeffa long key\r\n")
    [record] = process({"text": "", "author": "kim"}, pseudonym_key_file=path)
    assert record["author"] == pseudonym("kim")
    assert "long key" not in repr(load_settings(pseudonym_key_file=path))
    with pytest.raises(SettingsError, match="not both"):
        load_settings(pseudonym_key_file=path, pseudonym_key="another")
    path.write_text("\n")
    with pytest.raises(SettingsError, match="is empty"):
        load_settings(pseudonym_key_file=path)
