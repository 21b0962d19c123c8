"""Masks: what takes the place of users, links, addresses, emoticons and phone numbers."""

from collections.abc import Callable, Iterable, Mapping
from types import MappingProxyType
from typing import Annotated, Final, NamedTuple, get_type_hints

from stream_norm.text.edits import Edit, new_edit
from stream_norm.text.entities import decode_entities
from stream_norm.text.phones import find_phones
from stream_norm.text.polarity import polarity_of
from stream_norm.text.tokens import EMOTICON, ENTITY


class MaskKind(NamedTuple):
    """`noun` names the kind in messages."""

    noun: str
    # Whether an edit must leave the original out.
    private: bool = True
    # Whether it stands outside the sentence, so that a new one may start after it.
    aside: bool = True
    # Finds it in a whole post. The tokenizer finds the kinds that must be told from each other.
    find: Callable[[str], Iterable[tuple[int, int]]] | None = None


class Masks(NamedTuple):
    """The text for each masked kind: None keeps the original and "" removes it.

    In `emoticon`, `{polarity}` stands for "positive", "negative" or "neutral", and `{name}` for
    an emoji's name. In `user`, `{pseudonym}` stands for a keyed hash of the account.
    """

    user: Annotated[str | None, MaskKind("a handle")] = "<user>"
    url: Annotated[str | None, MaskKind("a link")] = "<url>"
    email: Annotated[str | None, MaskKind("an address", aside=False)] = "<email>"
    emoticon: Annotated[str | None, MaskKind("an emoticon", private=False)] = "<emoticon>"
    phone: Annotated[str | None, MaskKind("a phone number", aside=False, find=find_phones)] = None


# The fields of Masks are the one list of kinds. Settings, tokens and records all go by this.
MASK_KINDS: Final[Mapping[str, MaskKind]] = {
    kind: hint.__metadata__[0] for kind, hint in get_type_hints(Masks, include_extras=True).items()
}


def mask_edit(masks: Masks, kind: str, text: str) -> Edit | None:
    """The edit that masks or decodes a token, if any, without its offsets."""
    mask: str | None = getattr(masks, kind) if kind in MASK_KINDS else None
    if mask is None:
        decoded = decode_entities(text) if kind in (ENTITY, EMOTICON) else text
        return None if decoded == text else Edit(0, 0, ENTITY, text, decoded)
    if kind == EMOTICON:
        emoticon = decode_entities(text)
        polarity = polarity_of(emoticon)
        mask = mask.replace("{polarity}", polarity)
        if "{name}" in mask:
            mask = mask.replace("{name}", _name_of(emoticon))
        return new_edit((0, 0, kind, text, mask, None, None, polarity, None))
    original = None if MASK_KINDS[kind].private else text
    return new_edit((0, 0, kind, original, mask, None, None, None, None))


def _name_of(emoticon: str) -> str:
    """The English name in Unicode's CLDR. A typed face has none."""
    from emoji import EMOJI_DATA

    # A sequence that Unicode does not list is named after its first picture.
    for emoji in (emoticon, emoticon.replace("\ufe0f", ""), emoticon[:1]):
        if emoji in EMOJI_DATA:
            return str(EMOJI_DATA[emoji]["en"]).strip(":").replace("_", " ")
    return EMOTICON


PRESETS: Final[Mapping[str, Masks]] = MappingProxyType(
    {
        "default": Masks(),
        # Htait et al. (2018) have no token for addresses, so those keep the default mask.
        "htait": Masks(user="uuser", url="http", emoticon="{polarity}_emoticon"),
    }
)
