"""The words that a tokenizer takes for words, and not for parts of a host name."""

from typing import Final

from stream_norm.pack.pack import Pack
from stream_norm.pack.vocabulary import RARITY, RARITY_STEP, trait
from stream_norm.text.tokenizer import Tokenizer

# Slang counts from about three uses in a million words. Rarer words are often the names of sites.
_RAREST_SLANG: Final = int(5.5 / RARITY_STEP)


def tokenizer_of(pack: Pack) -> Tokenizer:
    vocabulary, lexicon = pack.vocabulary, pack.lexicon

    def is_word(key: str) -> bool:
        if vocabulary.is_standard(key) or lexicon.holds(key):
            return True
        return 0 < trait(vocabulary.traits(key), RARITY) <= _RAREST_SLANG

    return Tokenizer(pack.spelling.notation, is_word)
