"""Patterns for links. `domains` decides whether a bare host is one."""

from typing import Final

import regex

from stream_norm.text.tokens import URL, Span

# These scripts use no spaces, so a link ends where one of them follows a Latin letter.
UNSPACED: Final = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}ー"

_PATH: Final = rf"""
    (?: (?=[/?\#])
        (?: (?:[.,;:!?'*|@$\[]|\](?!\())*+              # punctuation never ends a link
            (?: [A-Za-z0-9/=&%\#+~_–\-]                 # /menu?day=1
              | [[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}\ufe0f]]   # /أخبار
              | (?<![A-Za-z0-9])[{UNSPACED}]            # /wiki/東京
              | \([^\s()]*+\)                           # /Primer_(film)
            )
        )*+
    )?
"""
_SHORT_CODE: Final = r"(?:(?!https?:|pic\.twitter)[A-Za-z0-9])*+(?:[?&]\w++=[\w=&\#%\-]*+)?"
_LABEL: Final = r"[\p{L}\p{N}_\-%✪]"

_PORT_AND_PATH: Final = regex.compile(rf"(?::\d++)?{_PATH}", regex.VERBOSE | regex.VERSION1)

# A link that announces itself, even in the middle of a word or when it is cut short.
_ANNOUNCED_LINK: Final = regex.compile(
    rf"""
    (?P<url>
        (?:https?://t\.co|pic\.(?:twitter|x)\.com)/{_SHORT_CODE}        # http://t.co/x1's
      | (?: (?:[Hh][Tt][Tt][Pp][Ss]?|ftps?):/++         # http://
            (?:[\w.%\-]{{1,64}}+(?::[\w.%\-]{{1,64}}+)?@)?      # ftp://name:secret@
          | (?: (?<![A-Za-z\d])[A-Za-z][A-Za-z\d+\-]{{1,30}}+:///?(?<!https?://|ftps?://)(?=\w\w)
              | ://(?=\w{{1,63}}+[.:/\-]\w)             # its scheme is cut off
              | \b(?:did|nostr|spotify|skype|magnet):(?=\w++[:?]\w|\w{{20}}|\?xt=)
            )                                           # tg://user?id=1 spotify:user:bob
            (?:[\w.%\-]{{1,64}}+[:@](?=\w))*+           # at://did:plc:x1
          | (?<![A-Za-z])(?:www|WWW|Www)\.(?=\w)        # www.
        )
        (?: \[[\dA-Fa-f:]++\]                           # [::1]
          | (?:{_LABEL}++\.)+?[a-z]{{2,}}+(?=[{UNSPACED}])      # example.comです
          | {_LABEL}++(?:\.{_LABEL}++)*+                # example.com, t.c
        )?
        {_PORT_AND_PATH.pattern}
    )
    """,
    regex.VERBOSE | regex.VERSION1,
)


def may_hold_link(text: str) -> bool:
    return "/" in text or "ww." in text or "WW." in text or text.find(":") >= len("did")


def find_announced_links(text: str) -> list[Span]:
    spans: list[Span] = []
    position = 0
    while match := _ANNOUNCED_LINK.search(text, position):
        position = _before_label(text, match.start(), match.end())
        spans.append(Span(match.start(), position, URL))
    return spans


def end_of_path(text: str, start: int, end_of_host: int) -> int:
    path = _PORT_AND_PATH.match(text, end_of_host)
    return _before_label(text, start, path.end()) if path else end_of_host


def _before_label(text: str, start: int, end: int) -> int:
    """Slack writes `<https://example.com/a|label>`."""
    bar = text.find("|", start, end) if text.endswith("<", 0, start) else -1
    return end if bar < 0 else bar
