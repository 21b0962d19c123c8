"""Transliteration: reading characters that stand in for plain letters."""

import re
import unicodedata
from typing import Final

from anyascii import anyascii

from stream_norm.pack.spelling import LONGEST_COMPOSED, Spelling

# Signs and digits that are written for their shape. Those for a sound are in a pack's rewrites.
LOOKALIKES: Final = str.maketrans("€@$013457", "easoieast")
# A 7 is a digit, or an Arabic letter, more often than a `t`.
# Only between letters, as in `w€g` and `d00d`: `mp3`, `4k`, `h2o` and `l10n` mean their digits.
_DISGUISED: Final = re.compile(r"[^\W\d]++(?:(?:[€@$]++|([01345])\1*+)[^\W\d]++)++")
# `b4u` and `m1a` are codes more often than words.
_SHORTEST_WITH_DIGITS: Final = 4
# These mean something: `nº`, `m²`.
_RAISED: Final = frozenset("ªº¹²³ᵉʳᵈᵗʰ")
_SMALL_CAPITALS: Final = frozenset("ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘʀꜱᴛᴜᴠᴡʏᴢ")


def plain_letters(word: str, spelling: Spelling) -> str:
    """Undo ligatures and styled letters, keeping case: `ﬁne`, `𝐇𝐢`, `ｗｏｗ`, `ʜᴇʏ`."""
    if word.isascii() or spelling.letters.make_up(word):
        return word
    if len(word) > LONGEST_COMPOSED or not _RAISED.isdisjoint(word):
        return word
    plain = unicodedata.normalize("NFKC", word)
    return "".join([anyascii(one).lower() if one in _SMALL_CAPITALS else one for one in plain])


def undisguised(key: str) -> str:
    """Read digits and signs inside a word as the letters that they look like."""
    if key.isalpha() or not _DISGUISED.fullmatch(key):
        return key
    if key.isalnum() and len(key) < _SHORTEST_WITH_DIGITS:
        return key
    return key.translate(LOOKALIKES)


def romanized(word: str, spelling: Spelling) -> str:
    """A word of another script in Latin letters: `Πλάτων` gives `Platon`."""
    if spelling.letters.occur_in(word.lower()):
        return word
    return anyascii(word) or word
