"""Handles, email addresses and links with no scheme, which must be told from each other."""

from functools import lru_cache
from typing import Final

import regex

from stream_norm.text.domains import IsWord, is_host
from stream_norm.text.links import UNSPACED, end_of_path
from stream_norm.text.notation import AFTER_YOU, one_of
from stream_norm.text.tokens import URL, USER, Span

_NAME: Final = r"[\p{Latin}\p{Cyrillic}\p{Greek}0-9_\u0300-\u036f]"
_DOMAIN: Final = rf"(?:{_NAME}++(?:-++{_NAME}++)*+\.)+(?:[a-zа-я]{{2,}}+|[A-Z]{{2,}}+|Com)"
_LOCAL: Final = rf"{_NAME}++(?:[.+%\-]{_NAME}++)*+"

_ADDRESS: Final = rf"""
      (?P<user>
        (?=[@＠])
        (?: (?<!{_NAME})                                # @bob .@bob
            (?<!\b\p{{L}}[!@\#$%&*]{{1,3}}(?=@[a-z]{{1,4}}\b))  # but not f*@kn
          | (?<=(?<![^\W_])_)                           # _@bob_ in italics
          | (?<=\b(?:[RrMm][Tt]|via|cc)|[@＠]\w{{1,30}})        # RT@bob @a@b
          | (?<=\w{{3}}|\d)(?=.\w{{4}})                 # thanks@alice but not cr@p, amig@s
          | (?<=\w\w)(?=.\w{{6}}) | (?=.\w{{7}})        # hi@robert but not wh@tever, p@ssword
          | (?=.\w{{0,5}}?(?:_\w|[a-z][A-Z\d]|[A-Z][a-z]{{2}}))         # hi@Bob hi@bob_1
          | (?=.(?:user|USER)\b)                        # hi@user, as in anonymized corpora
        )
        [@＠]\p{{Cf}}{{0,2}}+                           # a direction mark may follow the sign
        (?!\d\d?(?:h\d\d|(?:[:.]\d\d)?(?:[AaPp][Mm]|h|ish)?)\b)         # not @5pm
        (?!_++[@＠]|_\b|https?:)                        # not @_@
        (?: {_NAME}++(?:[.\-]{_NAME}++){{0,8}}+@{_DOMAIN}       # @bob@example.social
          | {_NAME}++(?:-++{_NAME}++){{0,8}}+
            (?:\.[a-z0-9_]++(?:-++[a-z0-9]++)*+(?!{_NAME}))++   # @my-name.bsky.social
          | [a-z0-9_]++(?:-[a-z0-9_]++(?!{_NAME}))++    # @mara-quill but not @Bob-fans
          | {_NAME}++(?:-[A-Za-z]++)*-[A-Za-z]++\d\w*+  # @MaraQuill-k3x, as YouTube makes them
          | {_NAME}++                                   # @bob
          | [\w--[{UNSPACED}\ufe0f\u200d]]{{2,}}+       # @محمد
        )
      | (?<![^\W_]|/)/[Uu](?:ser)?/[\w\-]{{3,}}+       # /u/bob
      | (?<![^\W_]|/)[Uu]/(?!(?i:AFTER_YOU)(?![\w\-]))[\w\-]{{3,}}+     # u/bob but not u/her
      )
    | (?<!{_NAME}[.+%\-]?)
      (?: (?P<email>                                    # a.b@example.com but not amig@s.que
            (?![Rr][Tt]@){_LOCAL}(?:(?:['’&=]|--){_LOCAL}){{0,3}}+[+\-]?        # o'neil r&d
            (?!(?:INCLUSIVE_ENDINGS)\.)[@＠]{_DOMAIN}
          )
        | (?P<url>\d{{1,3}}(?:\.\d{{1,3}}){{3}}(?=:\d|/[A-Za-z]))       # 192.0.2.1:8080
        | (?P<host>{_NAME}++(?:-{_NAME}++)*+(?:\.{_NAME}++(?:-{_NAME}++)*+)++)  # example.org
      )
"""


@lru_cache(maxsize=32)
def address_pattern(inclusive_endings: str) -> "regex.Pattern[str]":
    """`inclusive_endings` is a pattern for such as the `@s` of `amig@s`."""
    pattern = _ADDRESS.replace("INCLUSIVE_ENDINGS", inclusive_endings)
    pattern = pattern.replace("AFTER_YOU", one_of(AFTER_YOU))
    return regex.compile(pattern, regex.VERBOSE | regex.VERSION1)


def find_addresses(text: str, pattern: "regex.Pattern[str]", is_word: IsWord | None) -> list[Span]:
    """Find the users, email addresses and bare links in a text that holds no announced link."""
    spans: list[Span] = []
    position = 0
    while match := pattern.search(text, position):
        start, position = match.span()
        kind = match.lastgroup or ""
        if kind == URL or (
            kind == USER and "." in match[0] and _has_path(text, position)
        ):  # @bit.ly/x1
            position = end_of_path(text, start, position)
        elif kind == "host":
            end = _end_of_link(text, start, position, is_word)
            if end is None:
                continue
            kind, position = URL, end
        spans.append(Span(start, position, kind))
    return spans


def _end_of_link(text: str, start: int, end: int, is_word: IsWord | None) -> int | None:
    """Find where the link in the dotted name `text[start:end]` ends, if there is one."""
    has_path = _has_path(text, end)
    if text[start - 1 : start] in ("#", "$") and not has_path:  # $RBS.CA
        return None
    # The target of a Markdown link needs no path to show what it is.
    has_path |= text.endswith("](", 0, start) and text.startswith(")", end)
    labels = text[start:end].split(".")
    while len(labels) > 1:
        label = labels.pop()
        ending = label.partition("-")[0].rstrip("_")  # example.com-great, _example.com_
        end -= len(label)
        if is_host(labels[-1].lstrip("_"), ending, has_path and ending == label, is_word):
            return end_of_path(text, start, end + len(ending))
        end -= 1  # example.com.Then
        has_path = False
    return None


def _has_path(text: str, start: int) -> bool:
    return text.startswith("/", start) and text[start + 1 : start + 2].strip() != ""
