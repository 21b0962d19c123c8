"""Compares what came out with what was sent, through a client that the worker does not use."""

from collections import Counter
from dataclasses import dataclass, field

import orjson
from confluent_kafka import Consumer, TopicPartition

from tests.faults.marks import KEYS, NUMBER
from tests.faults.waiting import wait_for


def read_topic(cluster, topic):
    left = {partition: end for partition, end in cluster.ends(topic).items() if end}
    options = {"group.id": "audit", "enable.auto.commit": False, "fetch.queue.backoff.ms": 10}
    consumer = Consumer(cluster.client_options | options)
    try:
        consumer.assign([TopicPartition(topic, partition, 0) for partition in left])
        while left:
            for message in wait_for(lambda: consumer.consume(10_000, 0.2), f"records of {topic}"):
                if message.error():
                    continue
                yield message
                if message.offset() + 1 == left.get(message.partition()):
                    del left[message.partition()]
    finally:
        consumer.close()


@dataclass
class Audit:
    """A key is in order if the first copies of its records are, all in one partition."""

    sent: int
    bad: set[int]
    repeated: int = 0
    out_of_order: int = 0
    wrong: int = 0
    lexicons: Counter = field(default_factory=Counter)
    _seen: set[int] = field(default_factory=set)
    _latest: dict[bytes, tuple[int, int]] = field(default_factory=dict)

    @property
    def lost(self):
        return sum(number not in self._seen for number in range(self.sent))

    @property
    def passed(self):
        return not (self.lost or self.out_of_order or self.wrong)

    def take_output(self, message):
        number, key = int(dict(message.headers())[NUMBER]), message.key()
        record = orjson.loads(message.value())
        self.wrong += number in self.bad or record["id"] != str(number)
        self.wrong += key != b"%d" % (number % KEYS)
        self.lexicons[record["lexicon"]] += 1
        if self._is_first(number):
            partition, latest = self._latest.get(key, (message.partition(), -1))
            self.out_of_order += number < latest or partition != message.partition()
            self._latest[key] = (partition, max(number, latest))

    def take_dead_letter(self, message):
        number = int(dict(message.headers())[NUMBER])
        self.wrong += number not in self.bad
        self._is_first(number)

    def _is_first(self, number):
        known = number in self._seen
        self.repeated += known
        self._seen.add(number)
        return not known
