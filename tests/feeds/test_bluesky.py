import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stream_norm.feeds.envelopes import EnvelopeReader
from stream_norm.feeds.field_paths import FieldPaths


def commit(record=None, *, did="did:plc:writer", collection="app.bsky.feed.post"):
    change = {"operation": "create", "record": record} if record else {"operation": "delete"}
    return {
        "did": did,
        "kind": "commit",
        "commit": {"collection": collection, "rkey": "3k"} | change,
    }


def facet(start, end, feature):
    return {
        "index": {"byteStart": start, "byteEnd": end},
        "features": [{"$type": f"app.bsky.richtext.facet#{feature}"}],
    }


def test_facets_count_utf8_bytes(process):
    facets = [facet(16, 22, "link"), facet(7, 15, "mention"), facet(23, 27, "tag")]
    post = {"text": "日本 somebody a/b... #tag", "langs": ["ja"], "facets": facets}
    [record] = process(commit(post | {"createdAt": "2026-01-02T03:04:05Z"}))
    assert record["text"] == "日本 <user> <url> #tag"
    assert [(edit["start"], edit["end"]) for edit in record["edits"]] == [(3, 11), (12, 18)]
    assert record["created_at"] == "2026-01-02T03:04:05Z"


def test_id_hides_the_author_and_is_shared_by_the_delete(process):
    [record] = process(commit({"text": ""}))
    [other] = process(commit({"text": ""}, did="did:plc:other"))
    assert "writer" not in json.dumps(record)
    assert record["id"] != other["id"]
    assert process(commit()) == [{"schema": 1, "id": record["id"], "deleted": True}]


@pytest.mark.parametrize(
    "event",
    [
        commit({"subject": {}}, collection="app.bsky.feed.like"),
        commit(collection="app.bsky.graph.follow"),
        {"did": "did:plc:writer", "kind": "identity", "identity": {}},
        {"$type": "error", "error": "ConsumerTooSlow"},
        {"$type": "message", "payload": {"$type": "network.bsky.jetstream.subscribeEvents#info"}},
        {"uri": "at://did:plc:writer/app.bsky.feed.like/3k", "record": {}},
        {"feed": [], "cursor": "x"},
    ],
)
def test_other_events_are_skipped(process, event):
    assert process(event) == []


def test_thread_gives_all_its_posts(process):
    def node(text, **relatives):
        uri = f"at://did:plc:writer/app.bsky.feed.post/{text}"
        return {"post": {"uri": uri, "record": {"text": text, "langs": ["nl"]}}} | relatives

    replies = [node("drie", replies=[node("vier")]), {"uri": "at://x", "blocked": True}]
    records = process({"thread": node("twee", parent=node("een"), replies=replies)})
    assert [record["text"] for record in records] == ["twee", "een", "drie", "vier"]


@settings(derandomize=True, deadline=None)
@given(
    st.text("aé日😀 ", max_size=12), st.lists(st.tuples(st.integers(-2, 40), st.integers(-2, 40)))
)
def test_any_facets_give_ordered_spans_over_every_character_they_touch(text, ranges):
    facets = [facet(start, end, "mention") for start, end in ranges]
    [post] = EnvelopeReader(FieldPaths()).read(commit({"text": text, "facets": facets}))
    owners = [index for index, character in enumerate(text) for _ in character.encode()]
    touched = {
        owner
        for offset, owner in enumerate(owners)
        if any(start <= offset < end for start, end in ranges)
    }
    assert [index for span in post.spans for index in range(span.start, span.end)] == sorted(
        touched
    )
