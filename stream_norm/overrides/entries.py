"""What may be an override, and the version that names a set of them."""

import re
from collections.abc import Collection, Mapping
from hashlib import sha256
from typing import Final

import orjson

from stream_norm.errors import StreamNormError
from stream_norm.normalizer import Normalizer
from stream_norm.pack.pack import Pack
from stream_norm.pack.spelling import plain_form, word_key
from stream_norm.reading.phrases import LONGEST_PHRASE
from stream_norm.text.masks import MASK_KINDS
from stream_norm.text.tokenizer import tokenize
from stream_norm.text.tokens import TAG

NEVER_MATCHES: Final = "could never match, since a post does not hold it as whole words"
_LONGEST_SIDE: Final = 500
_NOT_WORDS: Final = {TAG: "a hashtag or cashtag"} | {k: one.noun for k, one in MASK_KINDS.items()}
_CONTROL: Final = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
# Zero-width blanks, direction marks and byte order marks, which come along with pasted text.
_INVISIBLE: Final = re.compile("[\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
_PROBE: Final = "probe"


class OverrideError(StreamNormError):
    """An override, or a file of them, cannot be used."""


def tidy(text: str) -> str:
    """`text` with single blanks between its words, and nothing invisible."""
    return " ".join(_INVISIBLE.sub("", text).split())


def make_override(noisy: str, standard: str) -> tuple[str, str]:
    """The key and the replacement, as the core takes them."""
    noisy, standard = tidy(noisy), tidy(standard)
    for side, text in (("noisy", noisy), ("standard", standard)):
        if not text:
            raise OverrideError(f"the {side} side is empty; to keep a word, map it to itself")
        if len(text) > _LONGEST_SIDE:
            raise OverrideError(f"the {side} side has more than {_LONGEST_SIDE} characters")
        if _CONTROL.search(text):
            raise OverrideError(f"{text!r} holds a control character; write it as UTF-8 text")
    if len(noisy.split()) > LONGEST_PHRASE:
        raise OverrideError(f"{noisy!r} could never match: it has over {LONGEST_PHRASE} words")
    for kind, text in tokenize(noisy):
        if kind in _NOT_WORDS:
            raise OverrideError(f"{noisy!r} could never match: {text} is {_NOT_WORDS[kind]}")
    key = word_key(noisy)
    return key, key if plain_form(standard) == plain_form(noisy) else standard


def unmatchable(keys: Collection[str], pack: Pack) -> list[str]:
    """The keys that would not be replaced even in a post that holds nothing else."""
    if not keys:
        return []
    normalizer = Normalizer(pack, overrides={key: f"{_PROBE}{len(key)}" for key in keys})
    results = zip(keys, normalizer.normalize_batch(keys), strict=True)
    return [key for key, result in results if result.text.lower() != f"{_PROBE}{len(key)}"]


def lexicon_version(pack_version: str, overrides: Mapping[str, str]) -> str:
    """`en-3f9a1c20`, or with overrides `en-3f9a1c20+7be01d44`."""
    if not overrides:
        return pack_version
    return f"{pack_version}+{sha256(orjson.dumps(sorted(overrides.items()))).hexdigest()[:8]}"
