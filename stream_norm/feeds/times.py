"""The times of all feeds in one form: RFC 3339 in UTC, to the millisecond."""

from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from typing import Final

_MONTHS: Final = {
    name: f"{number:02}"
    for number, name in enumerate("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(), 1)  # noqa: SIM905
}
_EPOCH: Final = datetime(1970, 1, 1, tzinfo=UTC)
# From 1979 to 2128. No date that is written as digits, such as 20220305, is in it in any unit.
_FIRST_SECOND: Final = 3e8
_LAST_SECOND: Final = 5e9
_LONGEST: Final = 64
_from_iso: Final = datetime.fromisoformat


def utc_time(value: object) -> str | None:
    """None unless the value names one moment, which a time with no zone does not."""
    try:
        if isinstance(value, str):
            return _from_text(value) if len(value) <= _LONGEST else None
        return _from_count(float(value)) if isinstance(value, (int, float)) else None
    except (ValueError, OverflowError):
        return None


def _from_text(text: str) -> str | None:
    if len(text) == 30 and text[19:26] == " +0000 ":  # Wed Oct 10 20:19:24 +0000 2018
        text = f"{text[26:]}-{_MONTHS.get(text[4:7], '')}-{text[8:10]}T{text[11:19]}.000Z"
    if len(text) == 24 and text[4] + text[7] + text[10] + text[19] + text[23] == "--T.Z":
        _from_iso(text)
        return text
    text = text.strip()
    if text.replace(".", "", 1).isdecimal():
        return _from_count(float(text))
    if text[:4].isdecimal():
        moment = _from_iso(text.upper().replace(" UTC", "Z"))
    else:
        moment = parsedate_to_datetime(text)
    return None if moment.tzinfo is None else _written(moment.astimezone(UTC))


def _from_count(count: float) -> str | None:
    """Seconds, milliseconds, microseconds or nanoseconds since 1970."""
    for unit in (1.0, 1e3, 1e6, 1e9):
        if _FIRST_SECOND <= count / unit <= _LAST_SECOND:
            return _written(_EPOCH + timedelta(seconds=count / unit))
    return None


def _written(moment: datetime) -> str:
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
