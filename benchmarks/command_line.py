"""`stream-norm normalize`: its first line, and all of raw/en beside the library.

The command's time includes starting, loading the pack, reading and writing. The library's is that
of `normalize_batch` alone, on posts in memory, with cold caches. All must give the same lines.
"""

import os
import subprocess
import sys
import time
from contextlib import chdir
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from corpora import print_heading, print_row
from english_posts import read_posts
from speed_options import option_parser
from timing import Cost, command_cost

from stream_norm import Normalizer

COMMAND = [str(Path(sys.executable).with_name("stream-norm")), "normalize"]
STARTS = 5
ROUNDS = 3
# Enough for the library to pause the garbage collector. Holding every result would slow it.
BATCH_POSTS = 2_000


def first_line_seconds(*options: str) -> float:
    """Until the first line comes out, while the input is still open."""
    started = time.monotonic()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([*COMMAND, *options], **pipes) as process:
        process.stdin.write(b"thank u @bob\n")
        line = process.stdout.readline()
        seconds = time.monotonic() - started
    if line != b"thank you <user>\n":
        sys.exit(f"The first line is {line!r}")
    return seconds


def library_run(posts: list[str]) -> tuple[Cost, bytes]:
    normalizer = Normalizer.load("en")
    texts = []
    cpu, wall = time.process_time(), time.monotonic()
    for start in range(0, len(posts), BATCH_POSTS):
        results = normalizer.normalize_batch(posts[start : start + BATCH_POSTS])
        texts += [result.text for result in results]
    cost = Cost(time.process_time() - cpu, time.monotonic() - wall)
    return cost, "".join(f"{one_line(text)}\n" for text in texts).encode()


def one_line(text: str) -> str:
    return text.replace("\n", " ").replace("\r", " ")


def command_run(jobs: int, expected: bytes) -> Cost:
    output = Path("output.txt")
    with output.open("wb") as file:
        cost = command_cost([*COMMAND, "posts.txt", "--lang=en", f"--jobs={jobs}"], stdout=file)
    if output.read_bytes() != expected:
        sys.exit(f"With --jobs {jobs}, the command's lines are not the library's")
    return cost


def time_first_line() -> None:
    print_heading("First line", f"Seconds, the median of {STARTS}", "Longest")
    for options in (["--lang", "en"], []):
        first_line_seconds(*options)
        times = [first_line_seconds(*options) for _ in range(STARTS)]
        label = " ".join(["stream-norm normalize", *options])
        print_row(f"`{label}`", f"{median(times):.2f}", f"{max(times):.2f}")


def time_whole_file(posts: list[str]) -> None:
    Path("posts.txt").write_bytes("".join(f"{post}\n" for post in posts).encode())
    rounds = []
    for _ in range(ROUNDS):
        cost, expected = library_run(posts)
        rounds.append((cost, command_run(1, expected), command_run(2, expected)))
    costs = [min(runs, key=lambda run: run.wall) for runs in zip(*rounds, strict=True)]
    library, single, _ = costs
    print(f"\n{len(posts):,} posts, the same lines in the same order; the best of {ROUNDS}.")
    print_heading("Interface", "Posts per CPU s", "÷ library", "Seconds", "Speed ÷ one job")
    labels = ("`normalize_batch`", "`--lang en`", "`--lang en --jobs 2`")
    for label, (cpu, wall) in zip(labels, costs, strict=True):
        rate, ratio = f"{len(posts) / cpu:,.0f}", f"{library.cpu / cpu:.2f}"
        print_row(label, rate, ratio, f"{wall:.2f}", f"{single.wall / wall:.2f}")


def main() -> None:
    options = option_parser(__doc__).parse_args()
    posts = list(read_posts(options.data))[:: round(1 / options.scale)]
    # An empty folder has no settings file.
    with TemporaryDirectory() as folder, chdir(folder):
        # pip caches bytecode as it installs, but not every installer does.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(Path(folder, "bytecode"))
        time_first_line()
        time_whole_file(posts)


if __name__ == "__main__":
    main()
