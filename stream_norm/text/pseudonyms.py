"""Pseudonyms: keyed hashes that tell accounts apart without naming them."""

import hmac
from collections.abc import Mapping
from typing import Final, final

import regex

from stream_norm.text.edits import Edit
from stream_norm.text.tokens import USER

PSEUDONYM: Final = "{pseudonym}"
# Among 100 million accounts, the chance that any two share one is 3 in 10,000.
_DIGITS: Final = 16
# Examples: @bob, u/bob, /user/bob, <@!4123>, <@U02AB|name>
_HANDLE: Final = regex.compile(
    r"(?:<@[!&]?|<users/|/?u(?:ser)?/|[@＠]\p{Cf}*)(?P<name>[^|>]+)", regex.IGNORECASE
)


def account_name(written: str) -> str:
    """What all the ways to write a handle or an id have in common."""
    written = written.strip()
    handle = _HANDLE.match(written)
    return (handle["name"] if handle else written).casefold()


@final
class Pseudonyms:
    def __init__(self, key: str) -> None:
        self._key = key.encode(errors="surrogateescape")

    def of(self, account: str) -> str:
        name = account_name(account).encode(errors="surrogatepass")
        return hmac.digest(self._key, name, "sha256").hex()[:_DIGITS]

    def filled(self, text: str, edits: list[Edit], accounts: Mapping[str, str]) -> list[Edit]:
        """The edits with a pseudonym in each user's mask. `accounts` has ids by `account_name`."""
        filled = list(edits)
        for number, edit in enumerate(edits):
            if edit.kind == USER:
                handle = text[edit.start : edit.end]
                pseudonym = self.of(accounts.get(account_name(handle), handle))
                filled[number] = edit._replace(to=edit.to.replace(PSEUDONYM, pseudonym))
        return filled
