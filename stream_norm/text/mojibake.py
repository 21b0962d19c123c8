"""UTF-8 that was decoded as something else (`itâ€™s`), and the edits that ftfy's repair makes."""

import re
from typing import Final

from mypy_extensions import i64

from stream_norm.text.characters import Characters
from stream_norm.text.edits import Edit
from stream_norm.text.tokens import ENTITY

# What Windows-1252 and Latin-1 make of the later bytes of a character.
_LATER: Final = "\x80-\xbf" + bytes(range(0x80, 0xA0)).decode("cp1252", "ignore")
_GARBLED: Final = re.compile(
    f"[Â-Û][{_LATER}]|[à-ð](?!……)[{_LATER}\ufffd]{{2}}|(?<![A-Z])Ã "
    "|‚[Äùô]|√[°-ü]|\uf8ffü"  # Mac Roman, as Excel reads a CSV there
)
_FIRST: Final = Characters([*map(chr, range(0xC2, 0xF1)), *"‚√\uf8ff"])
# A repair leaves these as they are, so they show what became what.
_VISIBLE_ASCII: Final = re.compile("([!-~]+)")


def may_be_garbled(text: str) -> bool:
    """Spares nearly all posts the pattern, and the pattern spares nearly all the rest ftfy."""
    # A garbled character is at least two, so every other one is enough to look at.
    at: i64 = 0
    end: i64 = len(text)
    while at < end:
        code = ord(text[at])
        if code >= 0x80 and (code < 0x300 or code >= 0x2000) and _is_in_pair(text, at, end):
            return _GARBLED.search(text, max(at - 1, 0)) is not None
        at += 2
    return "Ã" in text and _GARBLED.search(text) is not None


def _is_in_pair(text: str, at: i64, end: i64) -> bool:
    if at > 0 and _FIRST.has(ord(text[at - 1])):
        return True
    return at + 1 < end and ord(text[at + 1]) >= 0x80 and _FIRST.has(ord(text[at]))


def find_mojibake(text: str) -> list[Edit]:
    """An edit for each repaired character."""
    if text.isascii() or not may_be_garbled(text):
        return []
    import ftfy

    repaired = ftfy.fix_encoding(text, replace_lossy_sequences=False)
    before, after = _VISIBLE_ASCII.split(text), _VISIBLE_ASCII.split(repaired)
    if before[1::2] != after[1::2]:
        return []
    edits: list[Edit] = []
    start = 0
    for garbled, meant in zip(before, after, strict=True):
        if garbled != meant:
            edits += _by_character(garbled, meant, start)
        start += len(garbled)
    return edits


def _by_character(garbled: str, meant: str, offset: int) -> list[Edit]:
    """Share out `garbled` by the bytes of each character. This is exact for one wrong decoding."""
    first, last = 0, len(meant)
    growth = len(garbled) - len(meant)
    while last - first > 1 and garbled[first] == meant[first]:
        first += 1
    while last - first > 1 and garbled[last - 1 + growth] == meant[last - 1]:
        last -= 1
    sizes = [len(one.encode(errors="surrogatepass")) for one in meant[first:last]]
    room, total = last + growth - first, sum(sizes)
    edits: list[Edit] = []
    start, used = first, 0
    for at, size in enumerate(sizes, first):
        used += size
        end = min(max(first + room * used // total, start + 1), at + 1 + growth)
        if garbled[start:end] != meant[at]:
            edits.append(Edit(offset + start, offset + end, ENTITY, garbled[start:end], meant[at]))
        start = end
    return edits
