"""The markup of Discord, Slack, Google Chat and Reddit."""

import re
from typing import Final

from stream_norm.text.tokens import VERBATIM, Span

# A group is named after its kind of token. The rest is verbatim.
_MARKUP: Final = re.compile(
    r"""
    <(?: (?P<user>
           (?: @[!&]?\d{3,}+                            # <@!412345678901234567>
             | @[A-Z][A-Z\d]{2,}+(?=[|>])               # <@U02AB3CD4EF|name>
             | !subteam\^\w++ | users/\d++
           )
           (?:(?:\|[^<>\n]{0,100}+)?>|\|[\w.\-]*+)?     # its end may be cut off
         )
       | (?P<emoticon>a?:\w++:\d++>)                    # <:pepega:987654321098765432>
       | (?:\#\w++|![a-z]++)(?:\|[\w\-]*+)?>            # <#C024BE7LR|general> <!here>
       | t:\d++(?::\w)?>                                # <t:1672531200:D>
     )
    | (?<![^\s*_\[>])\^{2,}+(?=[\w\[@]|[(/*\#]++\w)     # ^^small ^^[print]
    """,
    re.VERBOSE,
)


def find_chat_markup(text: str) -> list[Span]:
    return [Span(*match.span(), match.lastgroup or VERBATIM) for match in _MARKUP.finditer(text)]
