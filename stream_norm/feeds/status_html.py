"""The sanitized HTML of a fediverse status, as text with its mentions, links and code marked.

`html.parser` takes quadratic time on some malformed input, so tags are found with a pattern.
"""

import html
import re
from typing import Final

from stream_norm.errors import BadInputError
from stream_norm.feeds.items import is_written_link
from stream_norm.text.html_tags import HTML_TAG
from stream_norm.text.tokens import URL, USER, VERBATIM, Span

# Examples: <p>, </a>, <br />, <a href="https://example.org/?a>b" class="mention">
_TAG: Final = re.compile(r'<(/?)([A-Za-z][A-Za-z0-9]*+)((?:"[^"]*+"|[^<>"])*+)>')
_CLASSES: Final = re.compile(r"""\bclass=["']([^"']*)""")
_BLOCKS: Final = frozenset({"p", "div", "blockquote", "pre", "ul", "ol", "h1", "h2", "h3", "h4"})
# What a server adds to a quoting status for older clients: RE: and a link.
_QUOTE_CLASS: Final = "quote-inline"


def html_to_text(content: str) -> tuple[str, list[Span]]:
    """The text as it was typed: the parts of a link that Mastodon hides are kept."""
    pieces: list[str] = []
    anchors: list[tuple[int, int, str]] = []
    open_anchor: tuple[int, str] | None = None
    spans: list[Span] = []
    length = code_start = 0
    separator = ""
    parts = [*_TAG.split(content), "", "", ""]
    if _QUOTE_CLASS in content:
        parts = _without_quotes(parts)
    for index in range(0, len(parts), 4):
        words, closing, name, attributes = parts[index : index + 4]
        if words and not (separator and words.isspace()):
            if length and separator:
                if open_anchor and open_anchor[0] == length:
                    open_anchor = (length + len(separator), open_anchor[1])
                words = separator + words
            pieces.append(_unescape(words))
            length += len(pieces[-1])
            separator = ""
        name = name.lower()
        if name in ("code", "pre"):
            if closing:
                spans.append(Span(code_start, length, VERBATIM))
            code_start = length
        if name == "br":
            separator += "\n"
        elif name in _BLOCKS:
            separator = "\n\n"
        elif name == "li":
            separator = separator or "\n"
        elif name == "a":
            if open_anchor:
                anchors.append((open_anchor[0], length, open_anchor[1]))
            open_anchor = None if closing else (length, attributes)
    text = "".join(pieces)
    # A tag that is left was typed by the writer.
    spans += [Span(*tag.span(), VERBATIM) for tag in HTML_TAG.finditer(text)]
    spans += [
        Span(start, end, kind)
        for start, end, attributes in anchors
        if (kind := _anchor_kind(text[start:end], attributes))
    ]
    return text, spans


def _without_quotes(parts: list[str]) -> list[str]:
    """`parts` has four for each tag: the words before it, its slash, its name, its attributes."""
    kept: list[str] = []
    quote, depth = "", 0
    for index in range(0, len(parts), 4):
        words, closing, name, attributes = parts[index : index + 4]
        if depth:
            depth += (name == quote) * (-1 if closing else 1)
        elif _QUOTE_CLASS in _classes(attributes):
            kept += [words, "", "", ""]
            quote, depth = name, 1
        else:
            kept += [words, closing, name, attributes]
    return kept


def _classes(attributes: str) -> list[str]:
    return match[1].split() if (match := _CLASSES.search(attributes)) else []


def _unescape(words: str) -> str:
    try:
        return html.unescape(words)
    except ValueError as error:
        raise BadInputError("the content has a character reference that is too long") from error


def _anchor_kind(label: str, attributes: str) -> str | None:
    """None for a hashtag, and for a link that is labelled with ordinary words."""
    classes = _classes(attributes)
    if not label or label.startswith("#") or "hashtag" in classes:
        return None
    if label.startswith("@") or "mention" in classes:
        return USER
    return URL if is_written_link(label) else None
