"""The polarity of an emoticon or emoji. The lists are model-labelled."""

import re
from typing import Final

POSITIVE: Final = "positive"
NEGATIVE: Final = "negative"
NEUTRAL: Final = "neutral"

# An emoji sequence is judged by its first character, so skin tone and gender change nothing.
_POSITIVE_EMOJI: Final = (
    "😀😃😄😁😆😅🤣😂🙂😉😊😇🥰😍🤩😘😗☺☻😚😙😋😛😜🤪😝🤑🤗🤭🤤🤠🥳😎😌😏🥹😺😸😹😻😽"
    "💋💌💘💝💖💗💓💞💕💟❣❤♥♡❥🧡💛💚💙💜🤎🖤🤍🩷🩵🩶💯💏💑🫂"
    "👍👌✌🤞🤟🤘🤙👏🙌🫶🤝🙏💪💃🕺👯🎉🎊🎈🎁🎂🥂🍻🏆🥇👑✨🌟⭐💫🔥🌈🌞☀💐🌹🌸🌺🌷🌻🌼🍀✅"
)
_NEGATIVE_EMOJI: Final = (
    "😒🙄😬😔😪😷🤒🤕🤢🤮🥴😵😕🫤😟🙁☹😦😧😨😰😥😢😭😱😖😣😞😓😩😫😤😡😠🤬👿😑🙀😿😾"
    "💔💢💩🥀👎🖕🤦🙍🙎🙅❌🚫⛔"
)
_EMOJI: Final = dict.fromkeys(_POSITIVE_EMOJI, POSITIVE) | dict.fromkeys(_NEGATIVE_EMOJI, NEGATIVE)

_FACE: Final = re.compile(
    r"""
      (?P<negative>
          [>]?[:;=]['’]?[-^o]?[(\[{/\\Ss$@c]    # :( >:[ :'( =/ :S
        | [)D]['-]*:                            # ): D-:
        | <[/\\]3                               # </3
        | .*(?: [Tt;][_.^-]+[Tt;]               # T_T (;_;)
              | -[_.]+- | >[_.]*< | [xXu][_.]+[xXu]     # -_- >.< x_x u.u
              | [ಠಥ益╥╯дД︵﹏¬] )                # ಠ_ಠ (╯°□°)
      )
    | (?P<positive>
          [>Oo0]?[:;=8xX]['’]?[-^o]?[)\]}DdPpÞ*3]       # :) ;-D xD :P :* :3
        | \(['-]?[:;=]                          # (:
        | <3 | \\[om]/                          # <3 \o/
        | .*(?: \*[_.-]+\* | n_+n               # *-* n_n
              | [\^＾‿◕◠ᴗ▽∀≧♡] )                # ^_^ (◕‿◕)
      )
    """,
    re.VERBOSE,
)


def polarity_of(emoticon: str) -> str:
    """Return "positive", "negative" or "neutral" for one emoticon, its entities decoded."""
    listed = _EMOJI.get(emoticon[:1])
    if listed is not None:
        return listed
    face = _FACE.match(emoticon)
    return (face.lastgroup if face else None) or NEUTRAL
