"""What may be an override, and the version that names a set of them."""

from collections.abc import Collection, Mapping, Sequence
from hashlib import sha256
from typing import Final

import orjson

from stream_norm.list_files import CONTROL, ListError, tidy
from stream_norm.normalizer import Normalizer
from stream_norm.pack.pack import Pack
from stream_norm.pack.spelling import plain_form, word_key
from stream_norm.reading.phrases import LONGEST_PHRASE
from stream_norm.text.masks import MASK_KINDS
from stream_norm.text.tokenizer import tokenize
from stream_norm.text.tokens import TAG

NEVER_MATCHES: Final = "could never match, since a post does not hold it whole"
_LONGEST_SIDE: Final = 500
_NOT_WORDS: Final = {TAG: "a hashtag or cashtag"} | {k: one.noun for k, one in MASK_KINDS.items()}
_PROBE: Final = "probe"


def make_override(noisy: str, standard: str) -> tuple[str, str]:
    """The key and the replacement, as the core takes them."""
    noisy, standard = tidy(noisy), tidy(standard)
    for side, text in (("noisy", noisy), ("standard", standard)):
        if not text:
            raise ListError(f"the {side} side is empty; to keep a word, map it to itself")
        if len(text) > _LONGEST_SIDE:
            raise ListError(f"the {side} side has more than {_LONGEST_SIDE} characters")
        if CONTROL.search(text):
            raise ListError(f"{text!r} holds a control character; write it as UTF-8 text")
    if len(noisy.split()) > LONGEST_PHRASE:
        raise ListError(f"{noisy!r} could never match: it has over {LONGEST_PHRASE} words")
    for kind, text in tokenize(noisy):
        if kind in _NOT_WORDS:
            raise ListError(f"{noisy!r} could never match: {text} is {_NOT_WORDS[kind]}")
    key = word_key(noisy)
    return key, key if plain_form(standard) == plain_form(noisy) else standard


def unmatchable(keys: Collection[str], pack: Pack | None) -> list[str]:
    """The keys that would not be replaced even in a post that holds nothing else."""
    if not keys:
        return []
    normalizer = Normalizer(pack, overrides={key: f"{_PROBE}{len(key)}" for key in keys})
    results = zip(keys, normalizer.normalize_batch(keys), strict=True)
    return [key for key, result in results if result.text.lower() != f"{_PROBE}{len(key)}"]


def lexicon_version(
    pack_version: str | None, overrides: Mapping[str, str], names: Sequence[str] = ()
) -> str | None:
    """`en-3f9a1c20`, or with overrides or names `en-3f9a1c20+7be01d44` or `none+7be01d44`."""
    if not (overrides or names):
        return pack_version
    content = orjson.dumps([*sorted(overrides.items()), *names])
    return f"{pack_version or 'none'}+{sha256(content).hexdigest()[:8]}"
