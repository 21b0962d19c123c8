"""Patterns for emoji and for faces typed with ordinary characters."""

from typing import Final

import regex

_PICTURE: Final = r"""
    (?: [[\p{Emoji}\p{Extended_Pictographic}♡❥☻]--[\x00-\xff™ℹ★♪]]  # also those not yet assigned
      | [©®™ℹ](?=\ufe0f)                                # text, unless marked as emoji
    )
    [\p{Emoji_Modifier}\ufe0e\ufe0f\U000e0020-\U000e007f]*+     # skin tone, style, region
"""

EMOJI: Final = regex.compile(
    rf"""
    (?P<emoticon>
        \p{{Regional_Indicator}}{{2}}                   # 🇧🇷
      | {_PICTURE}(?:\u200d{_PICTURE})*+                # 👏🏿 👨‍👩‍👧
      | [0-9\#*]\ufe0f?\u20e3                           # 3⃣
    )
    """,
    regex.VERBOSE | regex.VERSION1,
)
# Every emoji has a character from here on, past most alphabets, dashes and quotation marks.
FIRST_EMOJI_PART: Final = 0x2030
SKIN_TONES: Final = "🏻🏼🏽🏾🏿"
# Most of the characters that are a whole emoji, and never part of the one before them.
LONE_EMOJI: Final = "".join(
    [
        picture
        for picture in EMOJI.findall(
            " ".join(map(chr, [*range(0x2600, 0x27C0), *range(0x1F300, 0x1FB00)]))
        )
        if picture not in SKIN_TONES
    ]
)

# Brackets around a few symbols, two or more of which are typical of faces.
_FEATURES: Final = r"\^＾´`｀･・•°ﾟ゜˘¯￣≧≦◕◔◉●◠‿ᴗ▽∇∀□ωдДεツ益ಠಥʖ╥﹏︵><＞＜_;；T"
_FILLING: Final = r"\ \u3000.,'*=~+/\\\-oOvwノ｡。ー๑✿＿\u0300-\u036f\u2190-\u25ff"
BRACKETED_FACE: Final = rf"""
    [(（](?!(?:[\ _T.,]*+|;;)[)）])                      # not a blank to fill in: (___)
    (?=[{_FEATURES}{_FILLING}]{{2,20}}+[)）])
    (?:[^{_FEATURES})）]*+[{_FEATURES}]){{2}}[^)）]*+[)）]      # (^_^) (´･ ω ･`) ( ͡° ͜ʖ ͡°)
"""

# `D:`, `8)`, `B)` and `XP` are left out: they are more often a label, a list item or a name.
FACE: Final = rf"""
      ¯\\?_?\(ツ\)_?/¯                                  # ¯\_(ツ)_/¯
    | \\{BRACKETED_FACE}/                               # \(^o^)/
    | {BRACKETED_FACE}
    | (?:>|(?<!\w)[Oo](?=:-?\)))?                       # horns or a halo: >:( O:)
      (?: [:;=]['’]?[-^o]?\)++                          # :) ;-))) :')
        | [:;=]['’]?-?\(++(?!\w)                        # :( but not Note:(see
        | [:;=]['’]?-[(/|*]                             # :-(sorry
        | [:;=]['’]?-?(?:[\]\[}}{{|\\]|/++|\*++)(?![\w$\#\\|"])    # :] :| :/ :* but not C:\dos
        | (?:[:;]|(?<!\w)=)['’]?-?(?:D++|[Pp]++|[OoÞ])(?!\w|[.'’-]\w)   # :D ;p but not at:P.O.
        | (?<!\w)[:=]-?(?:[SsXxdc$@]|3++)(?!\w|[.,:/'’-]\w)   # :S :3 but not ratio:3
      )
    | (?<!\d)<[/\\]?3++(?![\d%]|[.,:/]\d)               # <3 </3 but not <30
    | (?<!\^)\^(?:_++|[.\-]|o(?!\^\w))?\^(?!\^)         # ^^ ^_^ but not the pointer ^^^
    | (?: -(?:_++|\.)- | >(?:_++|\.)< | \*(?:_++|[.-])\*        # -_- >.< *-*
        | \._++\. | ;(?:_++|-); | @[_.]++@ | =[_.]++=   # ._. ;_; @_@ =.=
        | ¬[_.]?¬ | [ಠಥ]_++[ಠಥ] | >[_.]> | <[_.]<       # ¬¬ ಠ_ಠ >_> <.<
      )
    | (?<![\w)])
      (?: [xX]'?-?D++ | xd++ | (?<!\()x'?\)++ | 8-\)    # xD xd x) 8-)
        | T(?:_++|[.^])T | [oO0]_++[oO0] | o\.[oO] | O\.o       # T_T o_O o.O
        | [xX][_.][xX] | u[_.]u | n_n | \\[om]/         # x_x u.u n_n \o/
        | \(['-]?[:;](?![()]) | D['-]:                  # (: D-:
      )(?!\w|\.\w)
    | ^(?:\)['-]?:|><)$                                 # ): ><
"""
