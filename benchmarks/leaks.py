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


def leaks(normalizer, post, escape):
    """The secrets of which a letter or digit is not masked, and any that the output shows."""
    pieces = list(map(escape, post))
    starts = list(accumulate(map(len, pieces), initial=0))
    result = normalizer.normalize("".join(pieces))
    hidden = {at for e in result.edits if e.original is None for at in range(e.start, e.end)}
    found = [
        secret[0]
        for secret in SECRET.finditer(post)
        if any(post[at].isalnum() and starts[at] not in hidden for at in range(*secret.span()))
    ]
    # A mask is no blank: what touches it was part of a word.
    shown = [re.sub(r"<\w+>", "é", result.text), *[e.original or "" for e in result.edits]]
    return found or SECRET.findall(re.sub(r"\\(?=\W|_)", "", " ".join(shown)))


def main(data):
    counts = Counter()
    escapes = {name: cache(escape) for name, escape in ESCAPES.items()}
    for folder in sorted(Path(data, "raw").iterdir()):
        has_pack = folder.name in shipped_languages()
        normalizer = Normalizer.load(folder.name) if has_pack else Normalizer(None)
        for path in sorted(folder.glob("*.txt.gz")):
            for post in gzip.decompress(path.read_bytes()).decode().split("\n")[:-1]:
                counts.update(posts=1, secrets=len(SECRET.findall(post)))
                for name, escape in escapes.items():
                    for secret in leaks(normalizer, post, escape):
                        counts[name] += 1
                        print(f"{name}: {secret!r} in {post!r}", file=sys.stderr)
    print(f"{counts['posts']:,} posts hold {counts['secrets']:,} handles, links and addresses")
    for name in ESCAPES:
        print(f"{name}: {counts[name]:,} leaks")
    return any(counts[name] for name in ESCAPES)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
