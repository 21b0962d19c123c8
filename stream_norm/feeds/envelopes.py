"""The table of feeds, and reading an event by the feed that recognises it."""

from collections.abc import Sequence
from typing import Final

from stream_norm.errors import BadInputError
from stream_norm.feeds import bluesky, mastodon, reddit, telegram, twitter
from stream_norm.feeds.field_paths import FieldPaths, value_at
from stream_norm.feeds.items import (
    INCLUDES,
    Event,
    Feed,
    FeedPost,
    Found,
    Page,
    page_of,
    read_delete,
    read_each,
)
from stream_norm.text.pseudonyms import account_name

# The first that recognises an event reads it. X takes any event with a `text` field.
FEEDS: Final[list[Feed]] = [
    mastodon.FEED,
    telegram.FEED,
    twitter.FEED,
    bluesky.FEED,
    reddit.FEED,
]
_AUTHOR_PATHS: Final = [
    *[path for feed in FEEDS for path in feed.author_paths],
    # Where events of no known feed usually name their author.
    *["user.id", "author.id", "user_id", "author", "user", "username"],
]
_NO_PAGE: Final = Page({})


class EnvelopeReader:
    """Gives the posts and deletes in a parsed event; nothing for a like, a follow or a notice."""

    def __init__(self, paths: FieldPaths) -> None:
        self.paths = paths
        self._paths_are_set = paths != FieldPaths()
        self.unknown_event = (
            f"the event has no {paths.text!r} field and is of no known feed; "
            "give the path of its text as text_field, or with --column"
        )

    def read(self, event: object) -> Sequence[Found]:
        if isinstance(event, list):
            return self._read_page(event, _NO_PAGE)
        return self._read_object(event, _NO_PAGE, may_nest=True)

    def knows(self, event: object) -> bool:
        """Whether this is an event, good or bad, or a page whose posts need what it includes."""
        if not isinstance(event, dict):
            return False
        if event.get("deleted") is True or value_at(event, self.paths.text) is not None:
            return True
        if any(feed.recognises(event) for feed in FEEDS):
            return True
        data = page_of(event)
        return INCLUDES in event if isinstance(data, list) else self.knows(data)

    def _read_object(self, event: object, page: Page, *, may_nest: bool) -> Sequence[Found]:
        if not isinstance(event, dict):
            raise BadInputError("the event is not a JSON object")
        if event.get("deleted") is True:
            return [read_delete(self.paths.read_id(event))]
        if self._paths_are_set and not _overrules_paths(event) and (post := self.paths.read(event)):
            return [post]
        for feed in FEEDS:
            if feed.recognises(event):
                return feed.read(event, page)
        if may_nest and (data := page_of(event)) is not None:
            if isinstance(data, list):
                return self._read_page(data, Page(event))
            return self._read_object(data, Page(event), may_nest=False)
        raise BadInputError(self.unknown_event)

    def _read_page(self, events: list[object], page: Page) -> list[Found]:
        return read_each(events, lambda event: self._read_object(event, page, may_nest=False))


def _overrules_paths(event: Event) -> bool:
    return any(feed.overrules_paths is not None and feed.overrules_paths(event) for feed in FEEDS)


def author_of(post: FeedPost, path: str | None = None) -> str | None:
    """The author at `path`, or else wherever a feed names one."""
    for one in [path] if path else _AUTHOR_PATHS:
        if name := _as_name(value_at(post.source, one)):
            return None if name == reddit.DELETED else name
    return None


def mentioned_accounts(post: FeedPost) -> dict[str, str]:
    """By handle, each account that the event names as `author_of` would."""
    accounts: dict[str, str] = {}
    for feed in FEEDS:
        if feed.mentions is not None and post.source is not None:
            for handle, account in feed.mentions(post.text, post.source):
                if isinstance(handle, str) and (name := _as_name(account)):
                    accounts[account_name(handle)] = name
    return accounts


def _as_name(value: object) -> str:
    # pandas writes 12 as 12.0.
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return str(value).strip().casefold() if type(value) in (str, int) else ""
