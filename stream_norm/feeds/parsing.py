"""JSON parsing for what orjson refuses or rounds: lone surrogates and very large integers."""

import json
import re
from typing import Any, Final

import orjson

from stream_norm.errors import BadInputError

_SURROGATE: Final = re.compile("[\ud800-\udfff]")
# What UTF-8 makes of the Latin letters of UTF-16.
_SPREAD_LETTERS: Final = re.compile("(?:[ -~]\0{1,3}){4}")
# orjson reads an integer as a float outside this range.
_EXACT_INTEGERS: Final = range(-(2**63), 2**64)
_LONGEST_EXACT_INTEGER: Final = len(str(2**64))
# Parsed, an array or object takes up to 200 bytes. Even {"text":""} is longer than this.
_LEAST_BYTES_A_BRACKET: Final = 10
_HARMLESS_BYTES: Final = 2**20


class InexactNumberError(BadInputError):
    """A number that must be exact was read as a float. `parse_exactly` may do better."""


def decode(value: bytes) -> str:
    try:
        text = value.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise BadInputError(f"not UTF-8: invalid byte at offset {error.start}") from error
    if is_misread_utf16(text):
        raise BadInputError("not UTF-8, but UTF-16")
    return text


def is_misread_utf16(text: str) -> bool:
    """It is valid UTF-8, but no handle or link would be found in it."""
    return "\0" in text and _SPREAD_LETTERS.search(text) is not None


def parse(value: bytes) -> Any:
    if len(value) > _HARMLESS_BYTES:
        brackets = value.count(b"[") + value.count(b"{")
        if brackets * _LEAST_BYTES_A_BRACKET > len(value):
            raise BadInputError(f"the JSON opens {brackets:,} arrays and objects, and little else")
    try:
        return orjson.loads(value)
    except orjson.JSONDecodeError:
        return parse_exactly(decode(value))


def parse_exactly(document: str) -> Any:
    """Parse slowly. Integers past 64 bits become strings, and a lone surrogate becomes U+FFFD."""
    try:
        return _replace_surrogates(json.loads(document, parse_int=_read_integer))
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at")
        raise BadInputError(f"not JSON: {cause} at character {error.pos + 1}") from None
    except RecursionError:
        raise BadInputError("the JSON is nested too deeply") from None


def may_be_rounded(value: object) -> bool:
    """Whether `value` holds a float that may have been written as an integer."""
    waiting = [value]
    while waiting:
        item = waiting.pop()
        if isinstance(item, dict):
            waiting.extend(item.values())
        elif isinstance(item, list):
            waiting.extend(item)
        elif isinstance(item, float) and abs(item) >= 2**63:
            return True
    return False


def _read_integer(digits: str) -> int | str:
    if len(digits) <= _LONGEST_EXACT_INTEGER and int(digits) in _EXACT_INTEGERS:
        return int(digits)
    return digits


def _replace_surrogates(value: Any) -> Any:
    if isinstance(value, str):
        return _SURROGATE.sub("\ufffd", value)
    if isinstance(value, list):
        # In place, so that a large page is not held twice.
        for index, item in enumerate(value):
            value[index] = _replace_surrogates(item)
    elif isinstance(value, dict):
        return {_replace_surrogates(key): _replace_surrogates(item) for key, item in value.items()}
    return value
