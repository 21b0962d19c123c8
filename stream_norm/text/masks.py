"""Masks: what takes the place of users, links, addresses and emoticons."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Final, NamedTuple

from stream_norm.text.edits import Edit, new_edit
from stream_norm.text.entities import decode_entities
from stream_norm.text.polarity import polarity_of
from stream_norm.text.tokens import EMAIL, EMOTICON, ENTITY, URL, USER


class Masks(NamedTuple):
    """The text for each masked kind: None keeps the original and "" removes it.

    In `emoticon`, `{polarity}` stands for "positive", "negative" or "neutral".
    """

    user: str | None = "<user>"
    url: str | None = "<url>"
    email: str | None = "<email>"
    emoticon: str | None = "<emoticon>"


def mask_edit(masks: Masks, kind: str, text: str) -> Edit | None:
    """The edit that masks or decodes a token, if any, without its offsets."""
    if kind == USER:
        mask = masks.user
    elif kind == URL:
        mask = masks.url
    elif kind == EMAIL:
        mask = masks.email
    elif kind == EMOTICON and masks.emoticon is not None:
        polarity = polarity_of(decode_entities(text))
        mask = masks.emoticon.replace("{polarity}", polarity)
        return new_edit((0, 0, kind, text, mask, None, None, polarity))
    elif kind in (ENTITY, EMOTICON):
        decoded = decode_entities(text)
        return None if decoded == text else Edit(0, 0, ENTITY, text, decoded)
    else:
        return None
    return None if mask is None else new_edit((0, 0, kind, None, mask, None, None, None))


PRESETS: Final[Mapping[str, Masks]] = MappingProxyType(
    {
        "default": Masks(),
        # Htait et al. (2018) have no token for addresses, so those keep the default mask.
        "htait": Masks(user="uuser", url="http", emoticon="{polarity}_emoticon"),
    }
)
