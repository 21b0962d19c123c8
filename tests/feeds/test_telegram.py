import pytest


@pytest.mark.parametrize("options", [{}, {"created_at_field": "date"}])
def test_parts_are_joined_and_mentions_masked(process, options):
    parts = [
        "thx ",
        {"type": "mention_name", "text": "Mara Quill", "user_id": 5550123},
        {"type": "text_link", "text": " see this ", "href": "https://example.com"},
        {"type": "code", "text": "ppl"},
    ]
    [record] = process({"id": 2, "type": "message", "text": parts, "lang": "en"}, **options)
    assert (record["id"], record["text"]) == ("2", "thanks <user> see this ppl")


def test_message_has_its_time_with_markup_or_without(process):
    message = {"id": 1, "type": "message", "date_unixtime": "1672531200"}
    records = process([message | {"text": "hoi"}, message | {"text": ["hoi"]}])
    assert [(one["text"], one["created_at"]) for one in records] == [("hoi", "1672531200")] * 2
