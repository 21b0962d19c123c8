from datetime import UTC, datetime, timedelta, timezone
from email.utils import format_datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stream_norm.feeds.times import utc_time

seeded = settings(derandomize=True, deadline=None, database=None)


@seeded
@given(st.integers(4 * 10**8, 4 * 10**9), st.sampled_from([0, -180, 330]))
def test_every_feed_gives_one_time(seconds, minutes):
    moment = datetime.fromtimestamp(seconds, timezone(timedelta(minutes=minutes)))
    expected = f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%S}.000Z"
    counts = [seconds * 1000**power for power in range(4)]
    written = [moment.isoformat(), str(moment), format_datetime(moment), expected]
    written += [f"{moment:%a %b %d %H:%M:%S %z %Y}", f"{moment.astimezone(UTC):%F %T} UTC"]
    for value in [*written, *counts, *map(str, counts), float(seconds), f"{seconds}.0"]:
        assert utc_time(value) == expected


def test_fraction_is_cut_to_milliseconds():
    assert utc_time("2026-09-09T19:46:02.329308123Z") == "2026-09-09T19:46:02.329Z"
    assert utc_time("1672531200.120400") == "2023-01-01T00:00:00.120Z"


@pytest.mark.parametrize(
    "value",
    [
        *["2022-03-05 10:00:00", "2022-03-05", "01/02/2024", "yesterday", "", 20220305100000],
        *["2022-13-05T10:00:00.000Z", "Wed Foo 10 20:19:24 +0000 2018", "0001-01-01T00:00+01:00"],
        *[44625.4, True, float("nan"), 10**400, {}, []],
    ],
    ids=lambda value: str(value)[:32],
)
def test_what_names_no_moment_gives_no_time(value):
    assert utc_time(value) is None


@seeded
@given(st.text("0123456789-:+.TZ ,/WedOct", max_size=32) | st.text(max_size=32))
def test_no_text_is_an_error(text):
    time = utc_time(text)
    assert time is None or datetime.fromisoformat(time).tzinfo is UTC


def test_record_keeps_the_time_as_it_was_written(process):
    [known, unknown] = process([{"text": "", "created_at": one} for one in (1539202764, "soon")])
    assert (known["created_at"], known["time"]) == (1539202764, "2018-10-10T20:19:24.000Z")
    assert "time" not in unknown
