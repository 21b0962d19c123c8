"""Whether another checkout gives the same records for all raw posts, and how fast it is.

Usage: python benchmarks/against_revision.py DATA OTHER_PYTHON
OTHER_PYTHON is a command that starts a Python with the other stream-norm installed.
"""

import gzip
import shlex
import subprocess
import sys
from hashlib import sha256
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import orjson
from corpora import print_heading, print_row
from timing import command_cost

ROUNDS = 5
COMMAND = "from stream_norm.cli.main import app; app()"
LIBRARY = """
import sys, time
from stream_norm import Normalizer
posts = open(sys.argv[2], encoding="utf-8", newline="\\n").read().split("\\n")
normalizer, started = Normalizer.load(sys.argv[1]), time.process_time()
normalizer.normalize_batch(posts)
print(time.process_time() - started)
"""


def records(python, events):
    """Their hash, and the CPU seconds that they took."""
    output = events.with_suffix(".out")
    with output.open("wb") as file:
        command = [*python, "-P", "-c", COMMAND, "normalize", events, "--format", "jsonl"]
        seconds = command_cost(command, stdout=file).cpu
    return sha256(output.read_bytes()).digest(), seconds


def library_seconds(python, lang, posts):
    return float(subprocess.check_output([*python, "-P", "-c", LIBRARY, lang, posts]))


def compare(folder, pythons, scratch):
    lang, events, sample = folder.name, scratch / "events.jsonl", scratch / "sample.txt"
    text = b"".join(gzip.decompress(path.read_bytes()) for path in sorted(folder.glob("*.gz")))
    posts = text.decode().split("\n")[:-1]
    events.write_bytes(b"\n".join(orjson.dumps({"text": post, "lang": lang}) for post in posts))
    sample.write_text("\n".join(posts[:: len(posts) // 25_000]), encoding="utf-8")
    has_pack = (Path(__file__).parents[1] / "stream_norm/packs" / lang).exists()
    hashes, command, library = set(), [], []
    for _ in range(ROUNDS):
        (ours, our_seconds), (theirs, their_seconds) = (records(one, events) for one in pythons)
        hashes |= {ours, theirs}
        command.append(our_seconds / their_seconds)
        if has_pack:
            ours, theirs = (library_seconds(one, lang, sample) for one in pythons)
            library.append(ours / theirs)
    ratios = [f"{median(one):.2f}" if one else "" for one in (command, library)]
    print_row(lang, f"{len(posts):,}", "yes" if len(hashes) == 1 else "NO", *ratios)


def main(data, other):
    costs = "Command line: cost ÷ the other's", "`normalize_batch`, cold, on a sample: the same"
    print_heading("Language", "Posts", "Same records", *costs)
    with TemporaryDirectory() as scratch:
        for folder in sorted(Path(data, "raw").iterdir()):
            compare(folder, [[sys.executable], shlex.split(other)], Path(scratch))


if __name__ == "__main__":
    main(*sys.argv[1:])
