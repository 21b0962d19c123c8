"""A worker's memory, with every shipped pack, on a stream of words that never repeat.

It fails above 1 GB, or if the peak of the last third is more than 5% over the peak before it.
"""

import argparse
import random
import signal
import string
import sys
import tempfile
from pathlib import Path

import orjson
from confluent_kafka import Producer

from stream_norm.pack.locations import shipped_languages
from stream_norm.service.clients.process import WorkerProcess
from tests.faults.cluster import Cluster
from tests.faults.waiting import PATIENCE_SECONDS, RunError, wait_for
from tests.faults.workplace import enter_workplace
from tests.service.web_client import metrics, web_address

TOPIC = "tweets.raw"
WORDS_A_POST = 10
PARTS = 12
LIMIT_MEGABYTES = 1000
GROWTH = 1.05
ALPHABETS = {"ar": "ابتثجحخدذرزسشصضطظعغفقكلمنهوي"}


def new_word(number, letters, chance):
    """Its first six letters spell its number, so no two are alike."""
    head = [letters[number // len(letters) ** place % len(letters)] for place in range(6)]
    return "".join(head + chance.choices(letters, k=chance.randrange(5)))


def send(cluster, count):
    chance, languages = random.Random(0), shipped_languages()
    producer = Producer(cluster.client_options | {"queue.buffering.max.messages": 0})
    numbers = iter(chance.sample(range(26**6), count * WORDS_A_POST))
    for index in range(count):
        lang = languages[index % len(languages)]
        letters = ALPHABETS.get(lang, string.ascii_lowercase)
        text = " ".join(new_word(next(numbers), letters, chance) for _ in range(WORDS_A_POST))
        producer.produce(TOPIC, orjson.dumps({"id": str(index), "text": text, "lang": lang}))
    if producer.flush(PATIENCE_SECONDS):
        raise RunError("the input was not all written")


def peak_megabytes(worker):
    """The most that was resident since the last call."""
    process = Path(f"/proc/{worker.process.pid}")
    peak = int((process / "status").read_text().partition("VmHWM:")[2].split()[0])
    (process / "clear_refs").write_text("5")
    return peak * 1024 / 1e6


def measure(folder, count):
    enter_workplace(folder)
    with Cluster(folder, 1) as cluster:
        cluster.start()
        cluster.create_topic(TOPIC, 6)
        with WorkerProcess({"broker": cluster.address}, folder / "worker.log") as worker:
            wait_for(lambda: "Reading partitions" in worker.log, "the worker")
            address = web_address(worker)
            print(f"{', '.join(shipped_languages())} loaded: {peak_megabytes(worker):.0f} MB")
            send(cluster, count)
            peaks = []
            for part in range(1, PARTS + 1):
                posts = count * part // PARTS
                wait_for(lambda posts=posts: metrics(address)["posts_total"] >= posts, "the posts")
                peaks.append(peak_megabytes(worker))
                print(f"{posts * WORDS_A_POST:10,} words: {peaks[-1]:.0f} MB", flush=True)
    return peaks


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, default=2_400_000, help="enough to refill each cache")
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with tempfile.TemporaryDirectory() as folder:
        try:
            peaks = measure(Path(folder), options.words // WORDS_A_POST)
        except RunError as error:
            sys.exit(f"FAILED: {error}")
    before, last = max(peaks[: -PARTS // 3]), max(peaks[-PARTS // 3 :])
    print(f"Peak: {before:.0f} MB in the first two thirds, {last:.0f} MB in the last")
    if max(peaks) > LIMIT_MEGABYTES or last > GROWTH * before:
        sys.exit("FAILED: memory is too high or still growing")


if __name__ == "__main__":
    main()
