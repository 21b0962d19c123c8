"""What an envelope holds, whichever feed it came from."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import Any, Final, NamedTuple, TypeAlias, TypeVar

from stream_norm.errors import BadInputError
from stream_norm.feeds.parsing import InexactNumberError
from stream_norm.text.tokens import Span

Event: TypeAlias = dict[str, Any]
_Part = TypeVar("_Part")

# Where an API's response or an export keeps its array of events.
PAGE_FIELDS: Final = ("data", "statuses", "feed", "posts", "records", "messages")
# Where X's responses keep the posts that theirs refer to.
INCLUDES: Final = "includes"
# An error takes a thousand times the memory of an item such as `1,`.
_MOST_UNREADABLE: Final = 10_000


@dataclass(slots=True)
class FeedPost:
    """A post. `tags` is the feed's language field as it came; `source` is the post's object."""

    id: str | None
    text: str
    tags: object = None
    created_at: object = None
    source: Event | None = None
    spans: Sequence[Span] = ()


@dataclass(slots=True)
class Delete:
    """A notice that a post was deleted; or, with no `id`, the account of `author`."""

    id: str | None
    author: str | None = None


class Private:
    """A post that was not written for the public. It is only counted."""


# A page holds an error in the place of each item that cannot be read.
Item: TypeAlias = FeedPost | Delete | BadInputError
Found: TypeAlias = Item | Private


class Page:
    """The response that an event came in, which may carry the posts that it refers to."""

    def __init__(self, response: Event) -> None:
        includes = object_at(response, INCLUDES)
        carried = objects_at(includes, "tweets") + objects_at(includes, "posts")
        self.included = {str(post.get("id")): post for post in carried}


class Feed(NamedTuple):
    """`read` gives nothing for an event with no post. `author_paths` start at a post's source."""

    recognises: Callable[[Event], bool]
    read: Callable[[Event, Page], Sequence[Found]]
    # Ids come before names, which their owner can change from post to post.
    author_paths: tuple[str, ...]
    # Whether this feed must read an event even if the settings name a path to its text.
    overrules_paths: Callable[[Event], bool] | None = None
    # Each handle in a post whose event says what account it is, with that account as an author.
    mentions: Callable[[str, Event], Iterable[tuple[object, object]]] | None = None


def read_each(parts: Iterable[_Part], read: Callable[[_Part], Sequence[Found]]) -> list[Found]:
    """Read the items of a page, so that a bad one costs only itself."""
    items: list[Found] = []
    unreadable = 0
    for part in parts:
        try:
            items.extend(read(part))
        except BadInputError as error:
            unreadable += 1
            if unreadable > _MOST_UNREADABLE:
                summary = f"over {_MOST_UNREADABLE:,} of the page's items cannot be read"
                raise BadInputError(f"{summary}: {error}") from error
            items.append(error.with_traceback(None))
    return items


def read_id(value: object) -> str | None:
    """An id as an exact string, or None where there is none."""
    if isinstance(value, str):
        # A Bluesky URI holds the author.
        return sha256(value.encode()).hexdigest()[:32] if value.startswith("at://") else value
    if value is None:
        return None
    if type(value) is int:
        return str(value)
    if isinstance(value, float):
        # pandas writes 12 as 12.0, which is exact up to this size.
        if value.is_integer() and abs(value) < 2**53:
            return str(int(value))
        raise InexactNumberError("the id is not an exact integer; write it as a string")
    raise BadInputError("the id is neither a string nor a number")


def read_delete(value: object) -> Delete:
    if post_id := read_id(value):
        return Delete(post_id)
    raise BadInputError("the delete notice names no post")


def read_account_delete(value: object) -> Delete:
    if author := read_id(value):
        return Delete(None, author)
    raise BadInputError("the delete notice names no account")


def read_text(value: object, field: str) -> str:
    if isinstance(value, str):
        return value
    raise BadInputError(
        f"the field {field!r} is {'missing or null' if value is None else 'not a string'}"
    )


def object_at(event: Event, name: str) -> Event:
    """The object in a field; an empty one if the field is missing or holds something else."""
    value = event.get(name)
    return value if isinstance(value, dict) else {}


def objects_at(event: Event, name: str) -> list[Event]:
    """The objects in a field that holds an array."""
    value = event.get(name)
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def page_of(event: Event) -> object:
    """The array of events, or the one event, that a response wraps; else None."""
    if isinstance(data := event.get("data"), dict):
        return data
    for name in PAGE_FIELDS:
        if isinstance(events := event.get(name), list):
            return events
    return None


def is_written_link(label: str) -> bool:
    """Whether the text of a link shows where it leads. Ordinary words are kept."""
    return " " not in label and ("." in label or "/" in label)
