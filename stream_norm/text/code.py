"""Code in a post, as Markdown and HTML set it off."""

import re
from typing import Final

from stream_norm.text.tokens import VERBATIM, Span

_CODE: Final = re.compile(
    r"""
      (?<!`)`{3,}+(?s:.*?)`{3,}+                        # ```for u in users```
    | ^`{3,}+\w*+\r?\n(?s:.*)                           # a fence that was cut off
    | ^~{3,}+\w*+\r?\n(?:(?!~~~).*+\n)++~{3,}+
    | (?<![\w`])``(?:(?!'')`?[^`\n])++``(?!`)           # ``a ` b`` but not ``a'' or ``b''
    | (?<![^\W_])(?<!`)`[^`\n]++`(?!\w\w|`)             # `ls -r` but not I`m sure it`s
    | <(?P<tag>code|pre)\b[^<>]*+>(?:[^<]|<(?!/?(?P=tag)\b))*+</(?P=tag)>
    """,
    re.VERBOSE | re.MULTILINE,
)
# Backticks also draw borders around emoji.
_SIGN: Final = re.compile(r"[A-Za-z0-9:;=]")


def find_code(text: str) -> list[Span]:
    """Each stretch of code, with the marks around it."""
    return [Span(*one.span(), VERBATIM) for one in _CODE.finditer(text) if _SIGN.search(one[0])]
