"""The HTML tags that comments are formatted with, as on YouTube."""

import re
from collections import defaultdict
from typing import Final

from stream_norm.text.edits import Edit
from stream_norm.text.tokens import ENTITY, URL

HTML_TAG: Final = re.compile(
    r"""
    <(?: (?P<closing>/)?(?P<name>br|p|a|b|i|u|s|em|strong|del|strike|span|sub|sup)
         (?:\ (?:class|translate|lang|dir)="[\w\ \-]*+")*+\ ?/?
       | (?P<link>a)\s(?=[^<>]*?\bhref=)[^<>]*+
     )>
    """,
    re.VERBOSE | re.IGNORECASE,
)


def find_tags(text: str, keep_links: bool) -> list[Edit]:
    """The edits that leave plain text. A tag with no partner is more likely talked about."""
    found: list[re.Match[str]] = []
    unclosed: defaultdict[str, list[re.Match[str]]] = defaultdict(list)
    for tag in HTML_TAG.finditer(text):
        name = (tag["name"] or tag["link"]).lower()
        if name == "br":
            found.append(tag)
        elif tag["closing"]:
            if unclosed[name]:
                found += [unclosed[name].pop(), tag]
        elif not (tag["link"] and keep_links):
            unclosed[name].append(tag)
    found += [tag for tag in unclosed["a"] if tag["link"]]
    return sorted([_edit(tag, text) for tag in found])


def _edit(tag: re.Match[str], text: str) -> Edit:
    start, end = tag.span()
    name = (tag["name"] or tag["link"]).lower()
    before, after = text[start - 1 : start], text[end : end + 1]
    to = ""
    if name == "br" or (name == "p" and before and after):
        to = "\n"
    elif before.isalnum() and (after == "@" or (name == "a" and after.isalnum())):
        # Joined to a word, a handle could pass for part of it, and a link would swallow it.
        to = " "
    return Edit(start, end, URL, None, to) if tag["link"] else Edit(start, end, ENTITY, tag[0], to)
