"""Patterns for links. `domains` decides whether a bare host is one."""

from typing import Final

import regex

# These scripts use no spaces, so a link ends where one of them follows a Latin letter.
UNSPACED: Final = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}ー"

_PATH: Final = rf"""
    (?: (?=[/?\#])
        (?: [.,;:!?'*|@$\[\]]*+                         # punctuation never ends a link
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

PORT_AND_PATH: Final = regex.compile(rf"(?::\d++)?{_PATH}", regex.VERBOSE | regex.VERSION1)

# A link that announces itself, even in the middle of a word or when it is cut short.
ANNOUNCED_LINK: Final = regex.compile(
    rf"""
    (?P<url>
        (?:https?://t\.co|pic\.(?:twitter|x)\.com)/{_SHORT_CODE}        # http://t.co/x1's
      | (?: (?:[Hh][Tt][Tt][Pp][Ss]?|ftps?):/++         # http://
            (?:[\w.%\-]{{1,64}}+(?::[\w.%\-]{{1,64}}+)?@)?      # ftp://name:secret@
          | (?:\b[a-z][a-z\d]{{1,7}}+)?://(?<!https?://|ftps?://)(?=\w{{1,63}}+[.:/\-]\w)     # at://
          | (?<![A-Za-z])(?:www|WWW|Www)\.(?=\w)        # www.
        )
        (?: \[[\dA-Fa-f:]++\]                           # [::1]
          | (?:{_LABEL}++\.)+?[a-z]{{2,}}+(?=[{UNSPACED}])      # example.comです
          | {_LABEL}++(?:\.{_LABEL}++)*+                # example.com, t.c
        )?
        {PORT_AND_PATH.pattern}
    )
    """,
    regex.VERBOSE | regex.VERSION1,
)
