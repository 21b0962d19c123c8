import uuid
from pathlib import Path

import orjson

from stream_norm.service.clients.publisher import Event, open_publisher
from stream_norm.service.lexicons.fleet import read_state, roll_back
from stream_norm.settings import load_settings
from tests.refresh.feed import NOISY, events, posts_with


def test_a_refresh_resumes_publishes_and_respects_a_rollback(refresh, broker, monkeypatch):
    name = uuid.uuid4().hex[:8]
    variables = {"BROKER": broker, "GROUP": name, "INPUT_TOPIC": name, "LEXICON_TOPIC": f"{name}.l"}
    for variable, value in variables.items():
        monkeypatch.setenv(f"STREAM_NORM_{variable}", value)
    settings = load_settings()

    def send(posts):
        with open_publisher(settings) as publish:
            publish([Event(None, orjson.dumps(event)) for event in posts])

    send(events(posts_with(NOISY)))
    first = refresh("--publish", "--max-shift", 50).output
    assert "Posts: 30 taken\n" in first
    assert "1 added" in first
    assert f"Published {read_state(settings).releases()['en'][0].version}" in first

    roll_back(settings, "en")
    send(events(["good morning"], start=100))
    second = refresh("--publish", "--max-shift", 50).output
    assert "Posts: 1 taken\n" in second
    assert "0 added" in second
    assert "withdrawn by a rollback" in Path("report.html").read_text()
    assert not read_state(settings).releases().get("en")
