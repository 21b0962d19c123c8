"""HTML entities, which feeds leave in the text of posts."""

import html
import re
from html.entities import html5
from typing import Final, NamedTuple

# The semicolon is required: `print&copy` holds no entity.
_ENTITY: Final = re.compile(
    r"""
    &(?:amp;|\#38;){0,4}                # escaped again on the way: &amp;gt;
    (?: (?P<name>[A-Za-z][A-Za-z0-9]{1,31};)    # &gt;
      | (?P<number>\#[0-9]{1,7};                # &#39;
                  |\#[xX][0-9A-Fa-f]{1,6};)     # &#x27;
    )
    """,
    re.VERBOSE,
)
_AMPERSAND: Final = re.compile(r"&(?:amp;|#38;){1,4}")


class Entity(NamedTuple):
    """`text[start:end]` stands for `character`."""

    start: int
    end: int
    character: str


def find_entities(text: str) -> list[Entity]:
    """Find the entities that stand for one valid character."""
    entities: list[Entity] = []
    for match in _ENTITY.finditer(text):
        name = match["name"]
        character = html5.get(name, "") if name else html.unescape("&" + match["number"])
        if len(character) == 1 and character != "\ufffd":
            entities.append(Entity(match.start(), match.end(), character))
        elif ampersand := _AMPERSAND.match(text, match.start()):  # fish&amp;chips;
            entities.append(Entity(match.start(), ampersand.end(), "&"))
    return entities


def decode_entities(text: str) -> str:
    """Replace each entity with its character."""
    if "&" not in text:
        return text
    pieces: list[str] = []
    position = 0
    for start, end, character in find_entities(text):
        pieces += (text[position:start], character)
        position = end
    return "".join(pieces) + text[position:]
