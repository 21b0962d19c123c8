"""Looks for handles, links and addresses in the output for every raw post, as it is and escaped.

Usage: python benchmarks/leaks.py DATA
The exit status is 1 if any is found. The patterns here share nothing with those of the product.
"""

import gzip
import html
import json
import re
import string
import sys
from collections import Counter
from functools import cache
from itertools import accumulate
from pathlib import Path

from stream_norm import Normalizer
from stream_norm.pack.locations import shipped_languages

# Only what no reader would take for anything else, so not cr@p, @5pm or done.it.
SECRET = re.compile(
    r"""
      (?<![\w@*!#$%&])@(?!https?:)_*[A-Za-z]\w+
    | (?u:(?<![\w/]))/?u/(?!(?:her|him|you|jij)\b)[\w\-]{3,}
    | (?:https?://|\b(?!\w*http)[a-z]{2,}://|(?<![A-Za-z])www\.)
      (?!t\.co/)\w[\w\-]*(?:\.\w[\w\-]*)*(?:/[\w/\-]*\w)?
    | https?://t\.co/[A-Za-z0-9]+
    | \b\w[\w+\-]*+(?:\.\w+)*+@\w[\w\-]+(?:\.\w[\w\-]*)*\.(?:com|net|org|edu|gov|[a-z]{2})\b
    | (?<![\w#$.\-])[a-z][a-z\d\-]+\.(?:com|net|org)\b
    """,
    re.VERBOSE | re.ASCII,
)
# Each takes one character. Markdown allows a backslash before any mark, and JSON before a slash.
ESCAPES = {
    "As it is": lambda one: one,
    "Markdown": lambda one: f"\\{one}" if one in string.punctuation else one,
    "HTML": lambda one: "&#x2F;" if one == "/" else html.escape(one),
    "JSON": lambda one: "\\/" if one == "/" else json.dumps(one)[1:-1],
}
MASK = re.compile(r"<\w+>")
BACKSLASH = re.compile(r"\\(?=\W|_)")
# Every match of SECRET has one of these, and they are much quicker to look for.
HINT = re.compile(r"@|u/|://|www\.|\.(?:com|net|org)")


def secrets_in(text):
    return list(SECRET.finditer(text)) if HINT.search(text) else []


def leaks(result, post, secrets, escape):
    """The secrets of which a letter or digit is not masked, and any that the output shows."""
    masks = [(edit.start, edit.end) for edit in result.edits if edit.original is None]
    found = []
    for secret in secrets:
        start = len("".join(map(escape, post[: secret.start()])))
        end = start + len("".join(map(escape, secret[0])))
        if not any(first <= start and end <= last for first, last in masks):
            starts = accumulate(map(len, map(escape, secret[0])), initial=start)
            if any(
                one.isalnum() and not any(first <= at < last for first, last in masks)
                for one, at in zip(secret[0], starts, strict=False)
            ):
                found.append(secret[0])
    # A mask is no blank: what touches it was part of a word.
    shown = [MASK.sub("é", result.text), *[edit.original or "" for edit in result.edits]]
    return found or [one[0] for one in secrets_in(BACKSLASH.sub("", " ".join(shown)))]


def main(data):
    counts = Counter()
    escapes = {name: cache(escape) for name, escape in ESCAPES.items()}
    for folder in sorted(Path(data, "raw").iterdir()):
        has_pack = folder.name in shipped_languages()
        normalizer = Normalizer.load(folder.name) if has_pack else Normalizer(None)
        for path in sorted(folder.glob("*.txt.gz")):
            for post in gzip.decompress(path.read_bytes()).decode().split("\n")[:-1]:
                secrets, by_text = secrets_in(post), {}
                counts.update(posts=1, secrets=len(secrets))
                for name, escape in escapes.items():
                    text = "".join(map(escape, post))
                    if text not in by_text:
                        by_text[text] = leaks(normalizer.normalize(text), post, secrets, escape)
                    for secret in by_text[text]:
                        counts[name] += 1
                        print(f"{name}: {secret!r} in {post!r}", file=sys.stderr)
    print(f"{counts['posts']:,} posts hold {counts['secrets']:,} handles, links and addresses")
    for name in ESCAPES:
        print(f"{name}: {counts[name]:,} leaks")
    return any(counts[name] for name in ESCAPES)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
