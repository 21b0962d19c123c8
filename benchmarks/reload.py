"""Lexicon changes under load, with two workers on Apache Kafka. Needs Linux, Java and Maven.

Each post is a tweet between two pairs of marker words. One marker is set by the pack and one by an
override, so a record shows which versions built its start and its end. Delays run from the start
of the command until every partition has given a record of the new version. The pause is the
longest time between the broker's taking a post and its taking the output, so it is an upper bound.
"""

import argparse
import os
import runpy
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from itertools import cycle
from pathlib import Path

import orjson
from confluent_kafka import Consumer, Message, Producer, TopicPartition
from confluent_kafka.admin import AdminClient, NewTopic
from worker import read_tweets

from stream_norm.overrides.entries import lexicon_version
from stream_norm.pack.manifest import read_manifest
from stream_norm.service.clients.process import WorkerProcess
from stream_norm.service.lexicons import fleet
from stream_norm.settings import Settings

ROOT = Path(__file__).resolve().parent.parent
PACKS = runpy.run_path(str(ROOT / "tests" / "service" / "packs.py"))
LAUNCHER = runpy.run_path(str(ROOT / "tests" / "local_kafka" / "launcher.py"))
COMMAND = [str(Path(sys.executable).with_name("stream-norm")), "lexicon"]
PARTITIONS = 4
PATIENCE_SECONDS = 60
OVERRIDDEN = "zqov"
MARKERS = f"{PACKS['MARKER']} {OVERRIDDEN}"
# Seconds from a publisher's first chunk to its death, or to a worker's.
PUBLISHER_KILLS = (0, 0.05, 0.15, 0.4, 0.8, 1.5)
WORKER_KILLS = (0, 0.7)


def wait_for(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            sys.exit(f"Gave up waiting for {what}")
        time.sleep(0.005)


class Traffic:
    """Sends posts at a steady rate, and notes what comes out."""

    def __init__(self, settings: Settings, tweets: list[str], rate: int) -> None:
        self.sent = 0
        self.taken_at: dict[int, int] = {}
        self.written_at: dict[int, int] = {}
        self.copies: Counter[int] = Counter()
        # How many records had each version, first two words and last two words.
        self.readings: Counter[tuple[str, str, str]] = Counter()
        self.latest: dict[int, str] = {}
        self.sending = self.reading = True
        self.threads = [
            threading.Thread(target=self._send, args=(settings, tweets, rate), daemon=True),
            threading.Thread(target=self._read, args=(settings,), daemon=True),
        ]
        for thread in self.threads:
            thread.start()

    def _send(self, settings: Settings, tweets: list[str], rate: int) -> None:
        producer = Producer({"bootstrap.servers": settings.broker, "enable.idempotence": True})
        start = time.monotonic()
        while self.sending:
            while self.sent < (time.monotonic() - start) * rate:
                key = str(self.sent)
                text = f"{MARKERS} , {tweets[self.sent % len(tweets)]} , {MARKERS}"
                value = orjson.dumps({"id": key, "text": text, "lang": "en"})
                partition = self.sent % PARTITIONS
                producer.produce(settings.input_topic, value, key, partition, self._note_taken)
                self.sent += 1
            producer.poll(0)
            time.sleep(0.005)
        producer.flush()

    def _note_taken(self, error: object, message: Message) -> None:
        self.taken_at[int(message.key())] = message.timestamp()[1]

    def _read(self, settings: Settings) -> None:
        options = {"group.id": "benchmark", "enable.auto.commit": False, "fetch.wait.max.ms": 10}
        consumer = Consumer({"bootstrap.servers": settings.broker, **options})
        consumer.assign([TopicPartition(settings.output_topic, at, 0) for at in range(PARTITIONS)])
        while self.reading:
            for message in consumer.consume(1000, 0.01):
                record = orjson.loads(message.value())
                words, number = record["text"].split(), int(record["id"])
                self.copies[number] += 1
                self.written_at.setdefault(number, message.timestamp()[1])
                self.readings[record["lexicon"], " ".join(words[:2]), " ".join(words[-2:])] += 1
                self.latest[message.partition()] = record["lexicon"]
        consumer.close()

    def wait_for_version(self, version: str) -> None:
        wait_for(lambda: list(self.latest.values()) == [version] * PARTITIONS, version)

    def settle(self) -> int:
        """Wait for the output of every post sent so far, and return their number."""
        sent = self.sent
        for number in range(sent):
            wait_for(lambda at=number: at in self.written_at and at in self.taken_at, "a lost post")
        return sent

    def waits(self, first: int, last: int) -> list[int]:
        return [self.written_at[number] - self.taken_at[number] for number in range(first, last)]

    def stop(self) -> None:
        self.sending = False
        self.threads[0].join()
        self.settle()
        self.reading = False
        self.threads[1].join()


class Trial:
    """Two workers, and what they should be serving."""

    def __init__(self, settings: Settings, folder: Path, stack: ExitStack) -> None:
        self.settings, self.folder, self.stack = settings, folder, stack
        self.words = {
            PACKS["marked_pack"](folder / word, word): word for word in ("apple", "pear", "plum")
        }
        self.pack = fleet.publish_pack(settings, folder / "apple")
        self.changes = 0
        self.overrides = fleet.set_overrides(settings, "en", {OVERRIDDEN: "start"})
        self.expected: dict[str, str] = {}
        self.workers = [self.start_worker(index) for index in range(2)]

    def start_worker(self, index: int) -> WorkerProcess:
        return self.stack.enter_context(WorkerProcess({}, self.folder / f"worker-{index}.log"))

    def version(self) -> str:
        version = lexicon_version(self.pack, self.overrides)
        self.expected[version] = f"{self.words[self.pack]} {self.overrides[OVERRIDDEN]}"
        return version

    def next_word(self) -> str:
        self.changes += 1
        self.overrides[OVERRIDDEN] = word = f"word{self.changes}"
        return word

    def next_pack(self) -> Path:
        self.pack = next(version for version in self.words if version != self.pack)
        self.version()
        return self.folder / self.words[self.pack]

    def set_by_command(self) -> None:
        subprocess.check_output([*COMMAND, "set", OVERRIDDEN, self.next_word()])

    def publish_by_command(self) -> None:
        subprocess.check_output([*COMMAND, "publish", self.next_pack()])

    def set(self) -> None:
        fleet.set_overrides(self.settings, "en", {OVERRIDDEN: self.next_word()})

    def publish(self) -> None:
        fleet.publish_pack(self.settings, self.next_pack())

    def roll_back(self) -> None:
        self.pack = fleet.roll_back(self.settings, "en")[1]

    def hang_up(self) -> None:
        self.changes += 1
        self.overrides["zqlocal"] = word = f"word{self.changes}"
        (self.folder / "lexicons/en/overrides.tsv").write_text(f"zqlocal\t{word}\n")
        for worker in self.workers:
            worker.process.send_signal(signal.SIGHUP)

    def megabytes(self) -> list[float]:
        files = [Path(f"/proc/{worker.process.pid}/statm") for worker in self.workers]
        return [int(one.read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 1e6 for one in files]

    def kill_during_publish(self, delay: float, worker: int | None) -> bool:
        """Kill a worker, or else the publisher. Return whether the new pack went into service."""
        before = self.pack
        observer = Consumer({"bootstrap.servers": self.settings.broker, "group.id": "benchmark"})
        chunks = TopicPartition(self.settings.lexicon_topic, 1)
        end = observer.get_watermark_offsets(chunks)[1]
        command = [*COMMAND, "publish", self.next_pack()]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as publisher:
            wait_for(lambda: observer.get_watermark_offsets(chunks)[1] > end, "a chunk")
            time.sleep(delay)
            (publisher if worker is None else self.workers[worker].process).kill()
        observer.close()
        if worker is not None:
            self.workers[worker] = self.start_worker(worker)
            wait_for(lambda: "Reading partitions" in self.workers[worker].log, "the new worker")
        self.pack = read_manifest(fleet.current_pack(self.settings, "en", self.folder)[0]).version
        return self.pack != before


def time_changes(trial: Trial, traffic: Traffic) -> None:
    for label, change in (("set", trial.set_by_command), ("publish", trial.publish_by_command)):
        totals, tails = [], []
        for _ in range(5):
            start = time.monotonic()
            change()
            ended = time.monotonic()
            traffic.wait_for_version(trial.version())
            totals.append(time.monotonic() - start)
            tails.append(time.monotonic() - ended)
        print(
            f"lexicon {label}: live on both in {statistics.median(totals):.2f} s (median of 5), "
            f"at most {max(totals):.2f} s; at most {max(tails):.2f} s after the command's end"
        )


def reload_often(trial: Trial, traffic: Traffic, count: int) -> None:
    first = traffic.settle()
    changes = cycle([trial.set, trial.publish, trial.hang_up, trial.publish, trial.roll_back])
    memory = []
    for _ in range(count):
        next(changes)()
        traffic.wait_for_version(trial.version())
        memory.append(max(trial.megabytes()))
    last = traffic.settle()
    waits = traffic.waits(first, last)
    repeated = sum(traffic.copies[number] - 1 for number in range(last))
    print(f"{count} reloads: {last - first:,} posts, none lost, {repeated} repeated")
    print(f"Longest pause: {max(waits)} ms; a post's median wait: {statistics.median(waits):g} ms")
    fifths = [memory[part * count // 5 : (part + 1) * count // 5] for part in range(5)]
    print("Peak MB of a worker in each fifth:", *(f"{max(fifth):.0f}" for fifth in fifths))
    if repeated:
        sys.exit("Reloads repeated posts")


def kill_often(trial: Trial, traffic: Traffic) -> None:
    for victim, delays in (("publisher", PUBLISHER_KILLS), ("worker", WORKER_KILLS)):
        outcomes = []
        for index, delay in enumerate(delays):
            changed = trial.kill_during_publish(delay, index if victim == "worker" else None)
            traffic.settle()
            traffic.wait_for_version(trial.version())
            outcomes.append("new" if changed else "old")
        print(f"After each kill of a {victim}, both served one pack: {', '.join(outcomes)}")


def run(settings: Settings, folder: Path, tweets: list[str], options: argparse.Namespace) -> None:
    admin = AdminClient({"bootstrap.servers": settings.broker})
    config = {"message.timestamp.type": "LogAppendTime"}
    names = (settings.input_topic, settings.output_topic)
    wanted = [NewTopic(name, PARTITIONS, config=config) for name in names]
    for creation in admin.create_topics(wanted).values():
        creation.result()
    with ExitStack() as stack:
        trial = Trial(settings, folder, stack)
        wait_for(lambda: all("Reading partitions" in one.log for one in trial.workers), "workers")
        traffic = Traffic(settings, tweets, options.rate)
        traffic.wait_for_version(trial.version())
        time_changes(trial, traffic)
        reload_often(trial, traffic, options.reloads)
        kill_often(trial, traffic)
        traffic.stop()
    mixed = sum(
        count
        for (version, start, end), count in traffic.readings.items()
        if not start == end == trial.expected.get(version)
    )
    print(f"In all: {traffic.sent:,} posts, none lost, {mixed} not built by the version they name")
    sys.exit(1 if mixed else 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds raw/en")
    parser.add_argument("--rate", type=int, default=1000, help="posts a second")
    parser.add_argument("--reloads", type=int, default=100, help="at least 5")
    options = parser.parse_args()
    if options.reloads < 5 or options.rate < 1:
        parser.error("give at least 5 reloads and 1 post a second")
    tweets = read_tweets(options.data, 100_000)
    with tempfile.TemporaryDirectory() as name, LAUNCHER["KafkaNode"](Path(name, "kafka")) as node:
        folder = Path(name)
        # An empty folder has no settings file.
        os.chdir(folder)
        (folder / "lexicons/en").mkdir(parents=True)
        os.environ["STREAM_NORM_BROKER"] = node.address
        os.environ["STREAM_NORM_LEXICON_DIR"] = str(folder / "lexicons")
        os.environ["STREAM_NORM_SESSION_TIMEOUT"] = "6"
        run(Settings(), folder, tweets, options)


if __name__ == "__main__":
    main()
