"""Masks: what takes the place of users, links, addresses and emoticons."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Final, NamedTuple

from stream_norm.text.edits import Edit
from stream_norm.text.entities import decode_entities
from stream_norm.text.polarity import polarity_of
from stream_norm.text.tokens import EMAIL, EMOTICON, ENTITY, URL, USER, Token


class Masks(NamedTuple):
    """The text for each masked kind: None keeps the original and "" removes it.

    In `emoticon`, `{polarity}` stands for "positive", "negative" or "neutral".
    """

    user: str | None = "<user>"
    url: str | None = "<url>"
    email: str | None = "<email>"
    emoticon: str | None = "<emoticon>"

    def edit(self, token: Token, start: int) -> Edit | None:
        """Return the edit that masks or decodes `token`, found at offset `start`, if any."""
        kind, text = token
        end = start + len(text)
        if kind == USER:
            mask = self.user
        elif kind == URL:
            mask = self.url
        elif kind == EMAIL:
            mask = self.email
        elif kind == EMOTICON and self.emoticon is not None:
            polarity = polarity_of(decode_entities(text))
            mask = self.emoticon.replace("{polarity}", polarity)
            return Edit(start, end, kind, text, mask, None, None, polarity)
        elif kind in (ENTITY, EMOTICON):
            decoded = decode_entities(text)
            return None if decoded == text else Edit(start, end, ENTITY, text, decoded)
        else:
            return None
        return None if mask is None else Edit(start, end, kind, None, mask)


PRESETS: Final[Mapping[str, Masks]] = MappingProxyType(
    {
        "default": Masks(),
        # Htait et al. (2018) have no token for addresses, so those keep the default mask.
        "htait": Masks(user="uuser", url="http", emoticon="{polarity}_emoticon"),
    }
)
