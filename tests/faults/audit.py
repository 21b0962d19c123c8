"""Compares what came out with what was sent, through a client that the worker does not use."""

from collections import Counter
from dataclasses import dataclass, field

import orjson
from confluent_kafka import Consumer, TopicPartition

from tests.faults.marks import KEYS, NUMBER
from tests.faults.waiting import wait_for


def read_topic(cluster, topic):
    """All that is committed. It waits for the transactions that are open."""
    left = cluster.ends(topic)
    options = {"group.id": "audit", "enable.auto.commit": False, "fetch.queue.backoff.ms": 10}
    options |= {"isolation.level": "read_committed", "enable.partition.eof": True}
    consumer = Consumer(cluster.client_options | options)
    try:
        consumer.assign([TopicPartition(topic, partition, 0) for partition in left])
        while left:
            for message in wait_for(lambda: consumer.consume(10_000, 0.2), f"records of {topic}"):
                if not message.error():
                    yield message
                elif message.offset() >= left.get(message.partition(), 0):
                    left.pop(message.partition(), None)
    finally:
        consumer.close()


@dataclass
class Audit:
    """A key is in order if the first copies of its records are, all in one partition.

    The `source_` headers are right if they are the same on a record's copies, and on no other.
    """

    sent: int
    bad: set[int]
    may_repeat: bool = True
    repeated: int = 0
    out_of_order: int = 0
    wrong: int = 0
    lexicons: Counter = field(default_factory=Counter)
    _seen: set[int] = field(default_factory=set)
    _sources: set[bytes] = field(default_factory=set)
    _latest: dict[bytes, tuple[int, int]] = field(default_factory=dict)

    @property
    def lost(self):
        return sum(number not in self._seen for number in range(self.sent))

    @property
    def passed(self):
        repeats = self.repeated and not self.may_repeat
        return not (self.lost or self.out_of_order or self.wrong or repeats)

    def take_output(self, message):
        number, key = int(dict(message.headers())[NUMBER]), message.key()
        record = orjson.loads(message.value())
        self.wrong += number in self.bad or record["id"] != str(number)
        self.wrong += key != b"%d" % (number % KEYS)
        self.lexicons[record["lexicon"]] += 1
        if self._is_first(number, message):
            partition, latest = self._latest.get(key, (message.partition(), -1))
            self.out_of_order += number < latest or partition != message.partition()
            self._latest[key] = (partition, max(number, latest))

    def take_dead_letter(self, message):
        number = int(dict(message.headers())[NUMBER])
        self.wrong += number not in self.bad
        self._is_first(number, message)

    def _is_first(self, number, message):
        source = b" ".join(value for name, value in message.headers() if name.startswith("source_"))
        known = number in self._seen
        self.wrong += known != (source in self._sources)
        self._sources.add(source)
        self.repeated += known
        self._seen.add(number)
        return not known
