"""Telegram's exports. The text of a message is a string, or a list if it has markup."""

from typing import Final

from stream_norm.feeds.items import Event, Feed, FeedPost, Found, Page, read_id, read_text
from stream_norm.text.tokens import EMAIL, URL, USER, VERBATIM, Span

_KINDS: Final = {
    "mention": USER,
    "mention_name": USER,
    "link": URL,
    "email": EMAIL,
    "code": VERBATIM,
    "pre": VERBATIM,
}


def _recognises(event: Event) -> bool:
    return ("date_unixtime" in event and "text" in event) or _has_markup(event)


def _has_markup(event: Event) -> bool:
    return "type" in event and isinstance(event.get("text"), list)


def _read(message: Event, _: Page) -> list[Found]:
    pieces: list[str] = []
    spans: list[Span] = []
    end = 0
    for part in message["text"] if _has_markup(message) else [message["text"]]:
        entity = part if isinstance(part, dict) else {"text": part}
        pieces.append(read_text(entity.get("text"), "text"))
        start, end = end, end + len(pieces[-1])
        if kind := _KINDS.get(str(entity.get("type"))):
            spans.append(Span(start, end, kind))
    # Its `date` is in the time zone of whoever exported it.
    post_id, time = read_id(message.get("id")), message.get("date_unixtime")
    return [FeedPost(post_id, "".join(pieces), message.get("lang"), time, message, spans)]


FEED: Final[Feed] = Feed(_recognises, _read, ("from_id",), _has_markup)
