"""Sends posts through 1 to 3 workers on three brokers, under faults, and audits the output.

The seed fixes the posts, the order of the faults and the post at which each is due. Timing varies.
"""

import argparse
import logging
import os
import random
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from stream_norm.settings import Settings
from tests.faults.audit import Audit, read_topic
from tests.faults.cluster import Cluster
from tests.faults.crew import Crew
from tests.faults.faults import Faults
from tests.faults.traffic import Traffic, real_posts, sample_posts
from tests.faults.waiting import RunError, wait_for
from tests.faults.workplace import enter_workplace

# The least time between faults, on average.
SECONDS_A_FAULT = 2.5


def strike(schedule, options, settings, cluster, traffic, chance):
    """Each fault waits for its share of the posts, and for a commit since the last fault."""
    started, share = time.monotonic(), options.posts / len(schedule)
    committed = 0
    for index, fault in enumerate(schedule):
        wait_for(lambda since=committed: cluster.committed(settings.input_topic) > since, "commits")
        traffic.allowed = round((index + 1) * share)
        due = (index + chance.uniform(0.1, 0.6)) * share
        wait_for(lambda due=due: traffic.posts_sent >= due, "the posts to be sent")
        print(f"{time.monotonic() - started:4.0f} s  {traffic.sent:9,} sent  {fault.__name__}")
        fault()
        committed = cluster.committed(settings.input_topic)
    wait_for(lambda: traffic.posts_sent >= options.posts, "the posts to be sent")


def run(options, folder):
    posts = real_posts(options.data, options.seed) if options.data else sample_posts(options.seed)
    enter_workplace(folder)
    os.environ["BREAK"] = options.without or ""
    (folder / "lexicons/en").mkdir(parents=True)
    with Cluster(folder, 3) as cluster:
        cluster.start()
        own = {"broker": cluster.address, "session_timeout": 6, "lexicon_dir": folder / "lexicons"}
        own["delivery"] = options.delivery
        settings = Settings(**own)
        # The counts differ, so the workers hash each key.
        cluster.create_topic(settings.input_topic, 6)
        cluster.create_topic(settings.output_topic, 4)
        with Crew(own, folder) as crew:
            crew.ready()
            traffic = Traffic(cluster.client_options, settings.input_topic, posts)
            chance = random.Random(options.seed)
            faults = Faults(options, settings, cluster, crew, traffic, chance)
            schedule = faults.schedule(options.rounds)
            traffic.rate = options.posts / len(schedule) / SECONDS_A_FAULT
            try:
                strike(schedule, options, settings, cluster, traffic, random.Random(options.seed))
            finally:
                traffic.finish()
            traffic.wait_until_committed(cluster)
        audit = Audit(traffic.sent, traffic.bad, may_repeat=options.delivery == "at_least_once")
        for message in read_topic(cluster, settings.output_topic):
            audit.take_output(message)
        for message in read_topic(cluster, settings.dead_letter_topic):
            audit.take_dead_letter(message)
    posts = f"{traffic.sent - len(traffic.bad):,} posts, {len(traffic.bad)} bad records"
    print(f"\nSeed {options.seed}, {options.delivery}: {posts}")
    print(f"{len(schedule)} faults: {listed(Counter(fault.__name__ for fault in schedule))}")
    print(f"Workers ended by: {listed(crew.exits())}")
    print(f"Lexicon versions in the output: {len(audit.lexicons)}")
    print(
        f"Lost: {audit.lost:,}; out of order: {audit.out_of_order:,}; "
        f"wrong topic, key, id or source: {audit.wrong:,}; repeated: {audit.repeated:,}"
    )
    return audit.passed


def listed(counter):
    return ", ".join(f"{name} {count}" for name, count in sorted(counter.items()))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=lambda name: Path(name).resolve(), help="holds raw/<lang>")
    parser.add_argument("--posts", type=int, default=30_000, help="the least number to send")
    parser.add_argument("--rounds", type=int, default=1, help="each has every kind of fault once")
    parser.add_argument("--only", nargs="+", metavar="FAULT", help="these kinds, and no others")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--delivery", choices=["at_least_once", "exactly_once"], default="at_least_once"
    )
    parser.add_argument("--outage", type=float, default=5, help="seconds without any broker")
    parser.add_argument("--slow-posts", type=int, default=8, help="how many come at once")
    parser.add_argument(
        "--without",
        choices=["commit-order", "fencing", "stable-offsets"],
        help="take a safeguard away, to see the run fail",
    )
    options = parser.parse_args()
    if options.posts < 1 or options.rounds < 1:
        parser.error("give at least one post and one round")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.stdout.reconfigure(line_buffering=True)
    logging.getLogger("aiokafka").setLevel(logging.CRITICAL)
    folder, started = Path(tempfile.mkdtemp(prefix="faults-")), time.monotonic()
    try:
        if not run(options, folder):
            raise RunError("delivery is broken")
    except RunError as error:
        sys.exit(f"FAILED: {error}. The logs are in {folder}")
    finally:
        for data in folder.glob("kafka-*/data"):
            shutil.rmtree(data)
    shutil.rmtree(folder)
    print(f"Passed in {time.monotonic() - started:.0f} s")


if __name__ == "__main__":
    main()
