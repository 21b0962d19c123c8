"""A worker's memory, with every shipped pack, on a stream of words that never repeat.

Then, with its caches full, it is given records that take far more memory than they take in Kafka.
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


def hard_records():
    """By name, the records and the size of their batches before compression."""
    post = orjson.dumps({"id": "1", "text": "hello", "lang": "en", "padding": "x" * 990_000})
    emoji = [{"text": "\N{GRINNING FACE}" * 100_000, "lang": "en"}] * 20
    posts = [{"text": "a", "lang": "en"}] * 300_000
    objects = b'{"aa":"b"},' * 750_000
    return {
        "1,200 records of 990 kB, a batch each": ([post] * 1200, 10**6),
        "The same in batches of 900 MB": ([post] * 1200, 9 * 10**8),
        "A record of 900 MB": ([b" " * (9 * 10**8 - 1000)], 9 * 10**8),
        "20 of [1,1,…], 8 MB each": ([b"[%s1]" % (b"1," * 4_000_000)] * 20, 10**7),
        "5 of small objects and a lone surrogate, 8 MB each": (
            [b'[%s"\\ud800"]' % objects] * 5,
            10**7,
        ),
        "A page of 2,000,000 emoji": ([orjson.dumps(emoji)], 10**7),
        "3 pages of 300,000 posts and a bad item": ([orjson.dumps([*posts, 1])] * 3, 10**7),
    }


def send_hard(cluster, worker, records, batch_bytes):
    """The worker is paused meanwhile, so that one fetch brings them all."""
    sizes = {"batch.size": batch_bytes, "message.max.bytes": batch_bytes, "linger.ms": 3000}
    options = {"compression.type": "zstd", "queue.buffering.max.kbytes": 2 * 10**6, **sizes}
    producer = Producer(cluster.client_options | options)
    before = sum(cluster.ends(TOPIC).values())
    worker.process.send_signal(signal.SIGSTOP)
    for record in records:
        producer.produce(TOPIC, record)
    producer.flush(PATIENCE_SECONDS)
    worker.process.send_signal(signal.SIGCONT)
    if sum(cluster.ends(TOPIC).values()) != before + len(records):
        raise RunError("the input was not all written")
    wait_for(lambda: cluster.committed(TOPIC) == before + len(records), "the records")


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
            hard_peaks = []
            for name, (records, batch_bytes) in hard_records().items():
                send_hard(cluster, worker, records, batch_bytes)
                hard_peaks.append(peak_megabytes(worker))
                print(f"{name}: {hard_peaks[-1]:.0f} MB", flush=True)
    return peaks, hard_peaks


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, default=2_400_000, help="enough to refill each cache")
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with tempfile.TemporaryDirectory() as folder:
        try:
            peaks, hard_peaks = measure(Path(folder), options.words // WORDS_A_POST)
        except RunError as error:
            sys.exit(f"FAILED: {error}")
    before, last = max(peaks[: -PARTS // 3]), max(peaks[-PARTS // 3 :])
    print(f"Peak: {before:.0f} MB in the first two thirds, {last:.0f} MB in the last")
    if max(peaks + hard_peaks) > LIMIT_MEGABYTES or last > GROWTH * before:
        sys.exit("FAILED: memory is too high or still growing")


if __name__ == "__main__":
    main()
