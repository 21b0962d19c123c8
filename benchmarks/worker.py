"""Posts per CPU second of the worker, beside a textbook Faust agent that only copies JSON.

Every trial reads the same distinct tweets from Apache Kafka, and kcat checks what it wrote. CPU
time is that of the whole process, from when it has passed on one warm-up post in each partition
until it has passed on the last tweet. Start-up CPU is shown apart, and a second ratio includes it.
Each figure is the median of the rounds. Needs Linux, Java, Maven and kcat.
"""

import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable
from statistics import median
from typing import NamedTuple

import orjson
from cluster import (
    PARTITIONS,
    PATIENCE_SECONDS,
    committed,
    cpu_seconds,
    local_kafka,
    running_workers,
)
from corpora import held_out, print_heading, print_row
from english_posts import read_tweets
from events import full_tweet, simple_event, untagged_event
from speed_options import option_parser

from stream_norm.service.clients.process import WorkerProcess


class Trial(NamedTuple):
    label: str
    group: str
    event: Callable[[str, str], dict] = simple_event
    workers: int = 1
    application: str = "stream_norm"
    delivery: str = "at_least_once"


class Timing(NamedTuple):
    start_up: float
    work: float
    event_bytes: float


SIMPLE = Trial("Worker, simple events", "simple")
COPYING = Trial("Copying agent, simple events", "copying", application="copying_agent")
TRIALS = (
    SIMPLE,
    Trial("Worker, full X v1.1 events", "full", full_tweet),
    Trial("Worker, no language tag", "untagged", untagged_event),
    Trial("Two workers, simple events", "pair", workers=2),
    COPYING,
)


def kcat(broker: str, *arguments: str, given: bytes = b"") -> bytes:
    command = ["kcat", "-q", "-b", broker, *arguments]
    return subprocess.run(command, input=given, stdout=subprocess.PIPE, check=True).stdout


def send(broker: str, topic: str, events: dict[str, bytes], *options: str) -> None:
    lines = b"".join(b"%s\t%s\n" % (key.encode(), event) for key, event in events.items())
    options += ("-X", "enable.idempotence=true")
    kcat(broker, "-P", "-t", topic, "-K", "\t", *options, given=lines)


def written(broker: str, trial: Trial) -> int:
    # A transaction's markers take offsets too.
    if trial.delivery == "exactly_once":
        return committed(broker, trial.group)
    query = [f"-t{trial.group}.out:{partition}:-1" for partition in range(PARTITIONS)]
    return sum(int(line.split()[-1]) for line in kcat(broker, "-Q", *query).splitlines())


def wait_for_output(broker: str, trial: Trial, count: int, workers: list[WorkerProcess]) -> None:
    done, changed_at = 0, time.monotonic()
    while done < count:
        for worker in workers:
            worker.check_running()
        if time.monotonic() - changed_at > PATIENCE_SECONDS:
            sys.exit(f"{trial.label} has stalled at {done:,} of {count:,}:\n{workers[0].log}")
        time.sleep(0.2)
        if (total := written(broker, trial)) > done:
            done, changed_at = total, time.monotonic()


def measure(broker: str, trial: Trial, tweets: list[str]) -> Timing:
    source, target = f"{trial.group}.in", f"{trial.group}.out"
    warm_up = [f"warm-up-{partition}" for partition in range(PARTITIONS)]
    events = {
        str(number): orjson.dumps(trial.event(str(number), tweet))
        for number, tweet in enumerate(tweets)
    }
    with running_workers(
        broker, trial.group, trial.workers, trial.application, trial.delivery
    ) as workers:
        for partition, key in enumerate(warm_up):
            event = orjson.dumps(simple_event(key, "hello"))
            send(broker, source, {key: event}, "-p", str(partition))
        wait_for_output(broker, trial, len(warm_up), workers)
        start_up = cpu_seconds(workers)
        send(broker, source, events)
        wait_for_output(broker, trial, len(warm_up) + len(events), workers)
        work = cpu_seconds(workers) - start_up

    lines = kcat(broker, "-C", "-t", target, "-o", "beginning", "-e").splitlines()
    found = Counter(orjson.loads(line)["id"] for line in lines)
    wanted = Counter([*warm_up, *events])
    if found != wanted:
        lost, repeated = (wanted - found).total(), (found - wanted).total()
        sys.exit(f"{trial.label}: lost {lost:,} posts and repeated {repeated:,}")
    return Timing(start_up, work, sum(map(len, events.values())) / len(events))


def main() -> None:
    parser = option_parser(__doc__)
    parser.add_argument("-n", "--posts", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument(
        "--held-out", action="store_true", help="only the posts that the pack was not built from"
    )
    options = parser.parse_args()
    count = round(options.posts * options.scale)
    tweets = (
        held_out(options.data, "en")[:count]
        if options.held_out
        else read_tweets(options.data, count)
    )
    with local_kafka() as broker:
        rounds = [
            [measure(broker, one._replace(group=f"{one.group}{number}"), tweets) for one in TRIALS]
            for number in range(options.rounds)
        ]
    timings = {
        trial: Timing(*map(median, zip(*runs, strict=True)))
        for trial, *runs in zip(TRIALS, *rounds, strict=True)
    }

    ours, copying = timings[SIMPLE], timings[COPYING]
    print(f"\n{len(tweets):,} distinct tweets; kcat read each exactly once from every output.")
    print_heading(
        "Trial",
        "Bytes an event",
        "Posts per CPU s",
        "Rate ÷ copying agent",
        "Cost ÷ simple events",
        "Start-up CPU s",
    )
    for trial, (start_up, work, size) in timings.items():
        ratios = f"{copying.work / work:.2f}", f"{work / ours.work:.2f}"
        print_row(trial.label, f"{size:,.0f}", f"{len(tweets) / work:,.0f}", *ratios, start_up)
    ratio = (copying.start_up + copying.work) / (ours.start_up + ours.work)
    print(f"\nWith start-up included, the worker's rate is {ratio:.2f} times the copying agent's.")


if __name__ == "__main__":
    main()
