"""The rate and the memory of `stream-norm normalize` on Parquet, beside the library's rate.

The file has one row group. Its posts are those of DATA/raw/en, again and again until there are
enough, and the library gets the same. The command's CPU time includes its start-up.
"""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

from corpora import print_heading, print_row
from english_posts import read_posts
from speed_options import option_parser
from timing import call_seconds

from stream_norm import Normalizer

POSTS = 1_000_000


def write_file(data, path, count):
    """Gives the CPU seconds that the library takes for its posts, one by one."""
    import pyarrow
    from pyarrow import parquet

    posts = list(islice(cycle(read_posts(data)), count))
    ids = pyarrow.array(range(count))
    table = {"id": ids, "text": posts, "created_at": ids.cast(pyarrow.timestamp("ms", "UTC"))}
    parquet.write_table(pyarrow.table(table), path, row_group_size=count)
    normalize = Normalizer.load("en").normalize
    return call_seconds(lambda: all(map(normalize, posts)))


def command_cost(path):
    """CPU seconds, and the peak memory in MB."""
    command = [Path(sys.executable).with_name("stream-norm"), "normalize", path, "--lang", "en"]
    process = subprocess.Popen([*command, "--output", path.with_stem("out")])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("the command failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main():
    options = option_parser(__doc__).parse_args()
    print_heading("Posts", "Library, posts per CPU s", "Command", "Ratio", "Peak memory, MB")
    # A child's peak starts from its parent's memory, so the posts are held elsewhere.
    with tempfile.TemporaryDirectory() as folder, multiprocessing.Pool(1) as pool:
        path = Path(folder, "in.parquet")
        for count in (round(POSTS * options.scale * share) for share in (0.25, 1)):
            library = pool.apply(write_file, (options.data, path, count))
            command, memory = command_cost(path)
            rates = f"{count / library:,.0f}", f"{count / command:,.0f}"
            print_row(f"{count:,}", *rates, f"{library / command:.2f}", round(memory))


if __name__ == "__main__":
    main()
