"""Joints: what the writer's capitals and digits say of each place between two letters of a tag."""

from typing import Final

from librt.strings import isalpha
from mypy_extensions import i64

from stream_norm.pack.spelling import lower_case

# A joint is its number in this list. A tag is `marked` if its writer has parted any words.
JOINTS: Final = (
    "hump",  # Best|Day
    "acronym_end",  # TV|Shows
    "before_digit",  # top|10
    "after_digit",  # 4|ever
    "lower",  # best|day
    "lower_titled",  # Best|day
    "lower_marked",  # Best|dayEver
    "upper",  # BEST|DAY
    "upper_marked",  # NBA|MVPRace
    "after_initial",  # I|miss
    "after_capitals",  # NBA|finals
)
HUMP: Final = 0
ACRONYM_END: Final = 1
BEFORE_DIGIT: Final = 2
AFTER_DIGIT: Final = 3
_LOWER: Final = 4
_LOWER_TITLED: Final = 5
_LOWER_MARKED: Final = 6
_UPPER: Final = 7
_UPPER_MARKED: Final = 8
_AFTER_INITIAL: Final = 9
_AFTER_CAPITALS: Final = 10
# Inside a number, or before an accent.
CLOSED: Final = 11

_SMALL: Final = 0
_CAPITAL: Final = 1
_DIGIT: Final = 2
_MARK: Final = 3


def joints_of(text: str, is_marked: bool) -> bytes:
    """The joint before each character. `is_marked` says that underscores part the tag."""
    size: i64 = len(text)
    key = lower_case(text)
    shapes = [_shape(text, key, at) for at in range(size)]
    joints = [CLOSED] * size
    for at in range(1, size):
        joint = joints[at] = _joint(shapes, at)
        is_marked |= joint <= ACRONYM_END
    if is_marked or shapes[0] == _CAPITAL:
        for at in range(1, size):
            if joints[at] == _LOWER:
                joints[at] = _LOWER_MARKED if is_marked else _LOWER_TITLED
            elif joints[at] == _UPPER and is_marked:
                joints[at] = _UPPER_MARKED
    return bytes(joints)


def _shape(text: str, key: str, at: i64) -> int:
    code = ord(text[at])
    if code != ord(key[at]):
        return _CAPITAL
    return _SMALL if isalpha(code) else _DIGIT if text[at].isdigit() else _MARK


def _joint(shapes: list[int], at: i64) -> int:
    before, after = shapes[at - 1], shapes[at]
    if after == _MARK or before == after == _DIGIT:
        return CLOSED
    if after == _DIGIT:
        return BEFORE_DIGIT
    if before == _DIGIT:
        return AFTER_DIGIT
    if before != _CAPITAL:
        return HUMP if after == _CAPITAL else _LOWER
    if after == _CAPITAL:
        return ACRONYM_END if at + 1 < len(shapes) and shapes[at + 1] == _SMALL else _UPPER
    return _AFTER_CAPITALS if at > 1 and shapes[at - 2] == _CAPITAL else _AFTER_INITIAL
