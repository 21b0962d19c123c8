"""Posts per CPU second of the worker, beside a textbook Faust agent that only copies JSON.

Both read the same distinct tweets from Apache Kafka, and kcat checks what they wrote. For both,
CPU time is that of the whole process, from when it has passed on one warm-up post in each
partition until it has passed on the last tweet. Start-up CPU is shown apart, and a second ratio
includes it. Needs Linux, Java, Maven and kcat.
"""

import argparse
import gzip
import os
import random
import runpy
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import orjson

from stream_norm.service.process import WorkerProcess

HERE = Path(__file__).resolve().parent
PARTITIONS = 6
# The other sources in raw/en are text messages and Reddit comments.
NOT_TWEETS = {"nus-sms.txt.gz", "goemotions.txt.gz"}
STALL_SECONDS = 120


class Timing(NamedTuple):
    start_up: float
    work: float


def read_tweets(data: Path, count: int) -> list[str]:
    tweets = set()
    for path in (data / "raw" / "en").glob("*.txt.gz"):
        if path.name not in NOT_TWEETS:
            with gzip.open(path, "rt", encoding="utf-8", newline="\n") as lines:
                tweets.update(filter(None, map(str.strip, lines)))
    if len(tweets) < count:
        sys.exit(f"{data}/raw/en has {len(tweets):,} distinct tweets, and {count:,} are needed")
    return random.Random(0).sample(sorted(tweets), count)


def kcat(broker: str, *arguments: str, given: bytes = b"") -> bytes:
    command = ["kcat", "-q", "-b", broker, *arguments]
    return subprocess.run(command, input=given, stdout=subprocess.PIPE, check=True).stdout


def send(broker: str, topic: str, posts: dict[str, str], *options: str) -> None:
    lines = b"".join(
        b"%s\t%s\n" % (key.encode(), orjson.dumps({"id": key, "text": text, "lang": "en"}))
        for key, text in posts.items()
    )
    options += ("-X", "enable.idempotence=true")
    kcat(broker, "-P", "-t", topic, "-K", "\t", *options, given=lines)


def wait_for_output(broker: str, topic: str, count: int, worker: WorkerProcess) -> None:
    query = [f"-t{topic}:{partition}:-1" for partition in range(PARTITIONS)]
    written, changed_at = 0, time.monotonic()
    while written < count:
        worker.check_running()
        if time.monotonic() - changed_at > STALL_SECONDS:
            sys.exit(f"{topic} has stalled at {written:,} of {count:,} records:\n{worker.log}")
        time.sleep(0.2)
        total = sum(int(line.split()[-1]) for line in kcat(broker, "-Q", *query).splitlines())
        if total > written:
            written, changed_at = total, time.monotonic()


def cpu_seconds(worker: WorkerProcess) -> float:
    fields = Path(f"/proc/{worker.process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def measure(broker: str, application: str, tweets: list[str], folder: Path) -> Timing:
    source, target = f"{application}.in", f"{application}.out"
    warm_up = [f"warm-up-{partition}" for partition in range(PARTITIONS)]
    for partition, key in enumerate(warm_up):
        send(broker, source, {key: "hello"}, "-p", str(partition))
    create = ["-L", "-t", target, "-X", "allow.auto.create.topics=true"]
    while b"leader 1" not in kcat(broker, *create):
        time.sleep(0.2)
    posts = {str(number): tweet for number, tweet in enumerate(tweets)}
    settings = {"broker": broker, "group": application, "input_topic": source}
    with WorkerProcess(settings | {"output_topic": target}, folder / "log", application) as worker:
        wait_for_output(broker, target, len(warm_up), worker)
        start_up = cpu_seconds(worker)
        send(broker, source, posts)
        wait_for_output(broker, target, len(warm_up) + len(posts), worker)
        work = cpu_seconds(worker) - start_up
        worker.stop()

    lines = kcat(broker, "-C", "-t", target, "-o", "beginning", "-e").splitlines()
    found, wanted = Counter(orjson.loads(line)["id"] for line in lines), Counter([*warm_up, *posts])
    if found != wanted:
        lost, repeated = (wanted - found).total(), (found - wanted).total()
        sys.exit(f"{application} lost {lost:,} posts and repeated {repeated:,}")
    return Timing(start_up, work)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds raw/en")
    parser.add_argument("-n", "--posts", type=int, default=100_000)
    options = parser.parse_args()
    tweets = read_tweets(options.data, options.posts)
    launcher = runpy.run_path(str(HERE.parent / "tests" / "local_kafka" / "launcher.py"))
    os.environ["PYTHONPATH"] = str(HERE)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # An empty folder has no settings file, and takes the copying agent's data folder.
        os.chdir(folder)
        properties = {"num.partitions": str(PARTITIONS)}
        with launcher["KafkaNode"](folder / "kafka", properties=properties) as node:
            ours = measure(node.address, "stream_norm", tweets, folder)
            copying = measure(node.address, "copying_agent", tweets, folder)

    print(f"{len(tweets):,} distinct tweets; kcat read each exactly once from both outputs\n")
    print(f"{'':15}{'posts per CPU s':>16}{'CPU s':>8}{'start-up CPU s':>16}")
    for label, (start_up, work) in (("worker", ours), ("copying agent", copying)):
        print(f"{label:15}{len(tweets) / work:16,.0f}{work:8.2f}{start_up:16.2f}")
    print(f"\nRatio: {copying.work / ours.work:.2f} without start-up", end=", ")
    print(f"{sum(copying) / sum(ours):.2f} with it")


if __name__ == "__main__":
    main()
