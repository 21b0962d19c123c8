"""Latency from produce to consume on Apache Kafka, at a steady rate. Needs Linux, Java and Maven.

A post's clock starts when it is due to be sent, so a stalled producer hides nothing. The same
clients are also timed with no worker between them.
"""

import sys
import time
from statistics import quantiles

import orjson
from cluster import (
    PARTITIONS,
    PATIENCE_SECONDS,
    cpu_seconds,
    create_topics,
    local_kafka,
    running_workers,
)
from confluent_kafka import Consumer, Producer, TopicPartition
from corpora import print_heading, print_row
from english_posts import read_tweets
from events import simple_event
from speed_options import option_parser

RATE = 2000
SECONDS = 15
# Not counted: the clients connect, and the broker's code is compiled.
WARM_UP_POSTS = 3 * RATE


def delays(broker: str, source: str, target: str, tweets: list[str]) -> list[float]:
    """The milliseconds that each tweet after the warm-up takes from `source` to `target`."""
    common = {"bootstrap.servers": broker, "socket.nagle.disable": True, "log_level": 3}
    producer = Producer(common | {"enable.idempotence": True, "linger.ms": 5})
    reading = {
        "group.id": "latency",
        "enable.auto.commit": False,
        "isolation.level": "read_committed",
    }
    consumer = Consumer(common | reading)
    consumer.assign([TopicPartition(target, partition, 0) for partition in range(PARTITIONS)])
    arrivals: dict[int, float] = {}
    sent, start = 0, time.monotonic()
    while len(arrivals) < len(tweets):
        elapsed = time.monotonic() - start
        if elapsed > len(tweets) / RATE + PATIENCE_SECONDS:
            sys.exit(f"{len(tweets) - len(arrivals):,} posts did not reach {target}")
        while sent < min(elapsed * RATE, len(tweets)):
            key = str(sent)
            producer.produce(source, orjson.dumps(simple_event(key, tweets[sent])), key)
            sent += 1
        producer.poll(0)
        for message in consumer.consume(RATE, 0.001):
            if message.error():
                sys.exit(f"Cannot read {target}: {message.error()}")
            arrivals.setdefault(int(message.key()), time.monotonic() - start)
    producer.flush(PATIENCE_SECONDS)
    consumer.close()
    return [1000 * (arrivals[at] - at / RATE) for at in range(WARM_UP_POSTS, len(tweets))]


def through_worker(
    broker: str, group: str, tweets: list[str], delivery: str = "at_least_once"
) -> tuple[list[float], float]:
    """The delays, and the share of a core that the worker used."""
    with running_workers(broker, group, delivery=delivery) as workers:
        start_up = cpu_seconds(workers)
        times = delays(broker, f"{group}.in", f"{group}.out", tweets)
        return times, (cpu_seconds(workers) - start_up) * RATE / len(tweets)


def main() -> None:
    options = option_parser(__doc__).parse_args()
    count = round(SECONDS * RATE * options.scale)
    tweets = read_tweets(options.data, WARM_UP_POSTS + count)
    with local_kafka() as broker:
        create_topics(broker, "direct")
        direct = delays(broker, "direct", "direct", tweets)
        normalized, load = through_worker(broker, "steady", tweets)

    print(
        f"\n{count:,} distinct tweets at {RATE:,} a second; the worker used {load:.0%} of a core."
    )
    print_heading("Produce to consume", "p50, ms", "p99, ms", "Longest, ms", "p99 ÷ Kafka alone")
    baseline = quantiles(direct, n=100)[98]
    for label, times in (("Kafka alone", direct), ("Through the worker", normalized)):
        cuts = quantiles(times, n=100)
        print_row(label, cuts[49], cuts[98], max(times), f"{cuts[98] / baseline:.2f}")


if __name__ == "__main__":
    main()
