"""The pattern for what is left of a chunk once links, handles and emoji are taken out."""

from functools import lru_cache
from typing import Final

import regex

from stream_norm.text.emoticons import FACE

_LETTER: Final = r"\p{Alphabetic}"
_BODY: Final = r"[\p{Alphabetic}\p{M}\p{N}]"
_DIGITS: Final = r"\p{N}[\p{N}\p{M}]*+"
_MORE_DIGITS: Final = rf"[.,:/'’\-–٫٬]{_DIGITS}"

CLOSING_MARKS: Final = '.,!?…"”»)،؟'

# Each group is named after its kind of token, and any character matches one of them.
_PROSE: Final = rf"""
      (?P<space>[\s\p{{Cc}}\p{{Cf}}\ufe0e\ufe0f\u2800]++)
    | (?P<verbatim>
        :(?: (?![DPp]++:)\w[\w+\-]{{1,63}}+:(?![^\W_])     # :thx: :o2:
           | (?:[+\-]1|[a-z]):(?![\w()])                # :+1: :o: but not :p:p
         )
      )
    | (?P<emoticon>{FACE})
    | (?P<number>
        (?:(?:[A-Z]{{1,2}}|r)?\p{{Sc}}|[+@])\p{{N}}{_BODY}*+(?:{_MORE_DIGITS}{_BODY}*+)*+   # R$5.99
      | {_DIGITS}(?:{_MORE_DIGITS})++(?:[%°\p{{Sc}}]|{_BODY}*+)         # 8:30pm 24/7 2,5%
      | {_DIGITS}[%°\p{{Sc}}]                           # 50% 5€
      | (?:\#(?=\p{{N}}++\b))?{_DIGITS}                 # 2 #2 3rd 5pm 80s 20h30 10km
        (?:NUMBER_ENDINGS)?(?!{_BODY}|-{_LETTER})
      )
    | (?P<tag>
        [\#＃](?:{_BODY}|[_\u200c\u200d])++             # #fun
      | \$[A-Za-z]{{1,6}}+(?:[._][A-Za-z]{{1,2}})?(?!{_BODY})   # $BRK.B
      )
    | (?P<verbatim>
        \p{{L}}(?:\.\p{{L}}(?!{_BODY}))++\.?            # U.S.
      | \p{{L}}(?!!++(?![@$%&*]))[!@\#$%&*]{{2,}}+(?<!\p{{L}}\$\$)\w*+  # f$%k f!@kn
      | (?:\p{{L}}\#|[a-z]{{1,2}}!)[a-z]++              # f#ck sh!t
      | {_BODY}++
        (?: (?:(?:[*_]++|[&=+\\]){_BODY}++)++\**+       # f**k snake_case R&B a=b
          | \*{{2,}}+ | \+\+                            # sh** C++
          | \.(?:txt|pdf|jpe?g|png|gif|exe|docx?|html?|js|py|md|zip|mp[34])\b   # notes.txt
        )
      | {_BODY}++(?:\ufffd{_BODY}*+)++ | \ufffd{_BODY}++  # a damaged word: don�t
      | (?:[Rr]\$|[CF]\#)(?![\w$])                      # R$ C#
      | (?<![\w/])/?r/\w{{3,}}+                         # r/books
      | </?[a-z]++/?>                                   # <b>
      | (?:['’]s|&(?:amp|[lg]t|quot))(?!{_BODY})        # the 's after a handle, a broken &gt
      | (?<=\w)\(e?s\)                                  # the (s) of friend(s)
      | h(?:t(?:t(?:ps?:?)?)?)?(?=…)                    # a link cut short: htt…
      )
    | (?P<word>
        [{_LETTER}\p{{N}}]{_BODY}*+
        (?: ['’´`\-\u2010\u2011\u00ad\u200c\u200d]{_BODY}++     # don't e-mail
          | (?<={_LETTER})(?:[@€£¢]|\$\$?)(?={_LETTER}){_BODY}++        # w€g cr@p
          | \$\$                                        # a$$
        )*+
      )
    | (?P<punctuation>[{CLOSING_MARKS}]++|\p{{M}}++|.)
"""


@lru_cache(maxsize=32)
def prose_pattern(number_endings: str) -> "regex.Pattern[str]":
    """`number_endings` is a pattern for a language's ordinals and units."""
    pattern = _PROSE.replace("NUMBER_ENDINGS", number_endings)
    return regex.compile(pattern, regex.VERBOSE | regex.VERSION1)
