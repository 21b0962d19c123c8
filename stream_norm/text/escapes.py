"""Backslash escapes and invisible marks. A post is read through them; they stay as written."""

import re
from typing import Final

from stream_norm.text.edits import Edit
from stream_norm.text.emoticons import BRACKETED_FACE

# The kind of a change that is made for reading only, and so is no edit.
UNSHOWN: Final = "unshown"

_ESCAPE: Final = re.compile(
    rf"""
      (?P<path>\b[A-Z]:(?:\\++\w[\w.\-]*+){{2,}}+)      # C:\new\table
    | (?<!\\)\\++                                       # escaped again on the way: \\n
      (?: (?P<command>[rt](?=[a-z]))                    # \times
        | (?P<blank>[nrt])
        | u(?P<high>[Dd][89ABab][\dA-Fa-f]{{2}})\\++u(?P<low>[Dd][C-Fc-f][\dA-Fa-f]{{2}})
        | (?P<code>x[\dA-Fa-f]{{2}}|u[\dA-Fa-f]{{4}}|U000[\dA-Fa-f]{{5}})       # \u00e9
        | (?!{BRACKETED_FACE}/)                         # not \(^o^)/
          (?!(?<=\ [:;=]\\)[.,!?])                      # not the face in "oh :\..."
          (?P<mark>[!-/:-@\[\]-`{{-~])                  # \_ \/ \"
      )
    """,
    re.VERBOSE | re.ASCII,
)
# A soft hyphen, and the space of no width that keeps a host name from becoming a link.
_INVISIBLE: Final = re.compile(r"\u00ad|(?<=\w)\u200b(?=\.\w)|(?<=\w\.)\u200b(?=\w)")
_BLANKS: Final = {"n": "\n", "r": "\r", "t": "\t"}
_SURROGATES: Final = range(0xD800, 0xE000)


def find_escapes(text: str) -> list[Edit]:
    if "\\" not in text:
        return []
    return [
        Edit(match.start(), match.end(), UNSHOWN, None, _character(match))
        for match in _ESCAPE.finditer(text)
        if not match["path"]
    ]


def may_hold_invisible(text: str) -> bool:
    return "\u00ad" in text or "\u200b" in text


def find_invisible(text: str) -> list[Edit]:
    if not may_hold_invisible(text):
        return []
    return [Edit(*match.span(), UNSHOWN, None, "") for match in _INVISIBLE.finditer(text)]


def _character(match: re.Match[str]) -> str:
    if match["command"]:
        # It may be a tab too. After a backslash, an address is masked and a word is left alone.
        return "\\"
    if match["high"]:
        return bytes.fromhex(match["high"] + match["low"]).decode("utf-16-be")
    if match["code"]:
        code = int(match["code"][1:], 16)
        return "\ufffd" if code in _SURROGATES else chr(code)
    return match["mark"] or _BLANKS[match["blank"]]
