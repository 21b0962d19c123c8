import json

import pytest

MENTION = (
    '<span class="h-card"><a href="https://example.org/@name" class="u-url mention">'
    "@<span>name</span></a></span>"
)
HASHTAG = '<a href="https://example.org/tags/kat" class="mention hashtag">#<span>kat</span></a>'
LINK = (
    '<a href="http://intranet/a/b?c>d"><span class="invisible">http://</span>'
    '<span class="ellipsis">intranet/a</span><span class="invisible">/b</span></a>'
)


def status(content, **fields):
    base = {"id": "5", "content": content, "language": "nl", "account": {"acct": "writer"}}
    return base | {"text": None, "reblog": None} | fields


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (f"<p>{MENTION} zie {LINK} {HASHTAG}</p>", "<user> zie <url> #kat"),
        (f"<p>een<br />twee</p>\n<p>{LINK}</p>", "een\ntwee\n\n<url>"),
        ("<p>&#39;t is &lt;b&gt; &amp; <b>vet</b></p>", "'t is <b> & vet"),
        ('<p><a href="https://example.org/">lees dit</a></p>', "lees dit"),
        ('<p><a class="mention" href="https://example.org/u">Een Naam</a> ja</p>', "<user> ja"),
        ("<ul><li>een</li><li>twee</li></ul>", "een\ntwee"),
        ("een < twee", "een < twee"),
        ("", ""),
    ],
)
def test_html_becomes_text(process, content, text):
    assert process(status(content))[0]["text"] == text


def test_boost_has_its_own_id_and_the_boosted_text(process):
    [record] = process(status("", id="6", language=None, reblog=status("<p>hoi</p>")))
    assert (record["id"], record["lang"], record["text"]) == ("6", "nl", "hoi")


def test_timeline_page(process):
    assert [record["text"] for record in process([status("een"), status("twee")])] == [
        "een",
        "twee",
    ]


def test_streaming_events(process):
    def event(name, payload):
        return process({"stream": ["public"], "event": name, "payload": payload})

    assert event("update", json.dumps(status("<p>hoi</p>")))[0]["text"] == "hoi"
    assert event("delete", "5") == [{"schema": 1, "id": "5", "deleted": True}]
    assert event("notification", "{}") == []


@pytest.mark.parametrize("visibility", ["private", "direct", "limited"])
@pytest.mark.parametrize("options", [{}, {"text_field": "content"}])
def test_restricted_status_is_skipped_wherever_it_comes(process, visibility, options):
    secret = status("geheim", visibility=visibility)
    streamed = {"event": "update", "payload": json.dumps(secret)}
    page = [secret, streamed, status("", reblog=secret), status("hoi", visibility="unlisted")]
    assert [record["text"] for record in process(page, **options)] == ["hoi"]


def test_restricted_statuses_are_counted(pipeline, process):
    before = pipeline.private_posts
    process([status("geheim", visibility="direct")] * 2)
    assert pipeline.private_posts == before + 2


def test_tags_that_the_writer_typed_stay(process):
    assert process(status("&lt;b&gt;vet&lt;/b&gt;&lt;br&gt;"))[0]["text"] == "<b>vet</b><br>"
