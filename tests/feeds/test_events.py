"""A line of events.jsonl is an event, with the texts and the number of deletes that it gives."""

import json
from pathlib import Path

import pytest

LINES = Path(__file__).with_name("events.jsonl").read_text("utf-8").splitlines()
CASES = {case["kind"]: case for case in map(json.loads, LINES)}


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_event(process, case):
    records = process(case["event"])
    assert [record["text"] for record in records if "text" in record] == case["texts"]
    assert sum("deleted" in record for record in records) == case["deletes"]


def test_bluesky_post_has_one_id_in_every_shape(process):
    kinds = ["jetstream_v2_post", "jetstream_v2_delete", "bluesky_post_view", "bluesky_feed_page"]
    kinds.append("bluesky_link_labelled_with_words")
    assert len({process(CASES[kind]["event"])[0]["id"] for kind in kinds}) == 1


@pytest.mark.parametrize(
    "kind", [kind for kind in CASES if kind[0] == "x" and CASES[kind]["deletes"]]
)
def test_notice_of_x_deletes_the_right_post(process, kind):
    assert process(CASES[kind]["event"])[-1] == {"schema": 1, "id": "5", "deleted": True}
