"""Sends numbered records at a steady rate, up to an allowance, and then at a trickle."""

import gzip
import random
import threading
import time
from collections import deque

import orjson
from confluent_kafka import Producer

from stream_norm.cli.demo import SAMPLE_POSTS
from stream_norm.pack.locations import shipped_languages
from tests.faults.marks import KEYS, NUMBER
from tests.faults.waiting import PATIENCE_SECONDS, RunError, wait_for

_SAMPLE_TEXTS = 1000
# Posts for each turn of the sender even past its allowance, so that no fault finds it silent.
_TRICKLE = 5


def real_posts(data, seed):
    """The language and text of each line of `data`/raw/<lang>/*.txt.gz, shuffled."""
    posts = []
    for lang in shipped_languages():
        for path in sorted((data / "raw" / lang).glob("*.txt.gz")):
            with gzip.open(path, "rt", encoding="utf-8", newline="\n") as lines:
                posts += [(lang, text) for text in map(str.strip, lines) if text]
    if not posts:
        raise RunError(f"there are no posts in {data}/raw/<lang>/*.txt.gz")
    random.Random(seed).shuffle(posts)
    return posts


def sample_posts(seed):
    """Posts made of the words of the demo's samples."""
    chance = random.Random(seed)
    words = [word for word in SAMPLE_POSTS.read_text(encoding="utf-8").split() if word.isalpha()]
    return [
        (chance.choice(shipped_languages()), " ".join(chance.choices(words, k=12)))
        for _ in range(_SAMPLE_TEXTS)
    ]


class Traffic:
    """`sent` counts every record, and `bad` has the numbers of those that must be dead letters."""

    def __init__(self, client_options, topic, posts):
        self.rate = self.allowed = self.posts_sent = self.sent = 0
        self.bad = set()
        # How many records went to input topics that have since been deleted.
        self.sent_before = 0
        self._topic, self._posts = topic, posts
        self._planted = deque()
        self._extra = 0
        self._failures = []
        options = {"enable.idempotence": True, "linger.ms": 20, "compression.type": "lz4"}
        options |= {"delivery.report.only.error": True, "queue.buffering.max.messages": 0}
        self._options = client_options | options | {"on_delivery": self._note_failure}
        self._closing = threading.Event()
        self.start()

    def start(self):
        """Also after `finish`, on a new topic."""
        self.sent_before = self.sent
        self._producer = Producer(self._options)
        self._closing.clear()
        self._sender = threading.Thread(target=self._send_steadily, daemon=True)
        self._sender.start()

    def plant(self, values):
        """Put bad records between the next posts."""
        self._planted.extend(values)

    def plant_posts(self, texts):
        """Put these English posts between the next ones."""
        self._planted.extend(texts)

    def burst(self, count):
        self._extra = count

    def wait_until_committed(self, cluster):
        """All that is sent or planted by now. It gives up only if its commits stop."""
        wait_for(lambda: not self._planted, "the planted records to be sent")
        wanted = self.sent - self.sent_before
        wait_for(lambda: sum(cluster.ends(self._topic).values()) >= wanted, "the input")
        ends = cluster.ends(self._topic)

        def left():
            # By partition, or later records in one would make up for another that is behind.
            offsets = cluster.offsets(self._topic)
            return sum(max(0, end - offsets[partition]) for partition, end in ends.items())

        while before := left():
            wait_for(lambda: left() < before, "more commits")

    def finish(self):
        self._closing.set()
        self._sender.join()
        while self._planted:
            self._send_planted()
        if self._producer.flush(PATIENCE_SECONDS) or self._failures:
            raise RunError(f"the input was not all written: {self._failures[:1]}")

    def _note_failure(self, error, message):
        self._failures.append(error)

    def _send_steadily(self):
        last = time.monotonic()
        while not self._closing.wait(0.05):
            seconds, last = time.monotonic() - last, time.monotonic()
            due = min(round(seconds * self.rate), self.allowed - self.posts_sent)
            extra, self._extra = self._extra, 0
            for _ in range(max(due, _TRICKLE) + extra):
                lang, text = self._posts[self.posts_sent % len(self._posts)]
                self._send_post(lang, text)
                self.posts_sent += 1
                if self._planted:
                    self._send_planted()
            self._producer.poll(0)

    def _send_planted(self):
        planted = self._planted.popleft()
        if isinstance(planted, str):
            self._send_post("en", planted)
        else:
            self.bad.add(self.sent)
            self._send(planted)

    def _send_post(self, lang, text):
        self._send(orjson.dumps({"id": str(self.sent), "text": text, "lang": lang}))

    def _send(self, value):
        headers = [(NUMBER, b"%d" % self.sent)]
        self._producer.produce(self._topic, value, b"%d" % (self.sent % KEYS), headers=headers)
        self.sent += 1
