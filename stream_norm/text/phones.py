"""Phone numbers. A post does not say what country it is from, so they are told by their shape."""

import re
from typing import Final

_GAP: Final = r"(?:\ ?[\-–/]\ ?|[\ .\u00a0\u202f\u2011])"
_CANDIDATE: Final = re.compile(
    rf"""
    (?=[+(\d])
    (?<![A-Za-z\d_@\#$€£=])(?<!\d[.,:\-])(?<!\b\d\d/)   # not part of a name, a number or a date
    (?: (?:\+\ ?|\(\+|00(?=[1-9]))\d{{1,3}}\)?{_GAP}?   # +33 6 12 34 56 78
        (?:\(\d{{1,5}}\){_GAP}?)?\d++(?:{_GAP}\d{{2,}}+){{0,5}}         # +44 (0)20 7946 0958
      | (?:1{_GAP}?)?\(\d{{2,5}}\){_GAP}?               # (202) 555-0100, (11) 9 5550-1234
        \d++(?:{_GAP}\d{{2,}}+){{0,3}}
      | (?!\d\d?[./\-]\d\d?[./\-]\d{{2,4}}(?![./\-]?\d))        # not 01.02.2024 10
        [0٠]\d++(?:{_GAP}\d{{2,}}+){{0,4}}              # 06 12 34 56 78, 0176/12345678
      | (?:1{_GAP})?\d{{3}}{_GAP}\d{{3}}{_GAP}?\d{{4}}  # 202-555-0100
      | (?:\d\d{_GAP})?9\d{{4}}{_GAP}\d{{4}}            # 11 95550-1234
      | [6-9]\d\d(?:(?:\ \d{{3}}){{2}}(?<!000)|(?:\ \d\d){{3}})(?!\ \d{{3}})    # 612 345 678
      | \d{{10,13}}(?<!000)                             # 2025550100
    )
    (?![A-Za-z\d_@%€]|[.,:]\d)
    """,
    re.VERBOSE,
)
_LINK_SO_FAR: Final = re.compile(r"\.[A-Za-z]{2,}+/\S*+\Z")
_LONGEST_LINK: Final = 200
_LAST_GROUP: Final = re.compile(r"\D+\d+$")
# A number has at most 15. A country code shows that a shorter one is a number too.
_MOST_DIGITS: Final = 15
_FEWEST_DIGITS: Final = 9
_FEWEST_WITH_COUNTRY: Final = 8


def find_phones(text: str) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    position = 0
    while match := _CANDIDATE.search(text, position):
        number = match[0]
        # The next number may follow after no more than a blank.
        while _digits(number) > _MOST_DIGITS and (last := _LAST_GROUP.search(number)):
            number = number[: last.start()]
        fewest = _FEWEST_WITH_COUNTRY if "+" in number else _FEWEST_DIGITS
        start = match.start()
        position = start + 1
        is_number = fewest <= _digits(number) <= _MOST_DIGITS
        if is_number and not _LINK_SO_FAR.search(text, max(start - _LONGEST_LINK, 0), start):
            position = start + len(number)
            spans.append((start, position))
    return spans


def _digits(text: str) -> int:
    return sum([character.isdecimal() for character in text])
