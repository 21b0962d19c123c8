"""Files that hold no text in the given encoding, and what to tell their owner."""

import codecs
from typing import Final

from stream_norm.errors import BadInputError

_AS_CSV: Final = "save the posts as CSV"
# By the offset and the bytes that mark each.
_OTHER_FILES: Final = {
    (0, b"PK\x03\x04"): f"a zip archive or an Excel workbook; unpack it, or {_AS_CSV}",
    (0, b"\xd0\xcf\x11\xe0"): f"an Excel workbook or another Office file; {_AS_CSV}",
    (0, b"PAR1\x15"): "a Parquet file; give --format parquet",
    (0, b"SQLite format 3\0"): f"an SQLite database; {_AS_CSV}",
    (0, b"%PDF-"): f"a PDF file; {_AS_CSV}",
    (0, b"7z\xbc\xaf"): "a 7z archive; unpack it",
    (257, b"ustar\0"): "a tar archive; unpack it",
    (257, b"ustar  \0"): "a tar archive; unpack it",
}
_MARKS: Final = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# In UTF-16, one byte of each Latin, Greek, Cyrillic or Arabic letter is one of these.
_BELOW_TAB: Final = bytes(range(ord("\t")))
_ENOUGH_BYTES: Final = 4096
_FEWEST_LETTERS: Final = 4


def check_is_text(head: bytes, encoding: str) -> None:
    """Refuse a file by its first bytes."""
    for (offset, mark), description in _OTHER_FILES.items():
        if head.startswith(mark, offset):
            raise BadInputError(f"the input is {description}")
    head = head[:_ENOUGH_BYTES]
    name = codecs.lookup(encoding).name.replace("-le", "le").replace("-be", "be")
    if wide := _wide_encoding(head):
        # With a mark, `utf-16le` reads what `utf-16` does. Without one, only it does.
        if not name.startswith(wide):
            raise BadInputError(f"the input is {wide[:6].upper()}; give --encoding {wide}")
    elif not name.startswith(("utf-16", "utf-32")):
        text = codecs.getincrementaldecoder("utf-8")("replace").decode(head)
        if "\0" in text and text.count("\ufffd") * 20 > len(text):
            raise BadInputError("the input is a binary file, and not text, CSV or JSON")


def _wide_encoding(head: bytes) -> str | None:
    for mark, name in _MARKS.items():
        if head.startswith(mark):
            return name
    if len(head) >= 2 * _FEWEST_LETTERS:
        even, odd = _low_share(head[::2]), _low_share(head[1::2])
        if max(even, odd) > 0.6 and min(even, odd) < 0.1:
            return "utf-16le" if odd > even else "utf-16be"
    return None


def _low_share(data: bytes) -> float:
    return 1 - len(data.translate(None, _BELOW_TAB)) / len(data)
