"""The top terms and hashtags in the latest posts of the output topic, by how many use them."""

import argparse
import asyncio
import json
import re
import sys
from collections import OrderedDict, defaultdict
from contextlib import suppress
from itertools import zip_longest
from typing import NamedTuple

from aiokafka import AIOKafkaConsumer, ConsumerRecord
from aiokafka.errors import KafkaError

# A mask, to be skipped, or a term. Examples: <user>, #matchday, don't, l8r
TERM = re.compile(r"<[\w:]+>|(#?\w[\w']{2,})")
STOP_WORDS = {"the", "and", "you", "your", "for", "are", "was", "this", "that", "with", "have"}
REPORT_SECONDS = 5
TITLES = "As written", "Normalized", "Hashtags"


class Post(NamedTuple):
    """`terms` has a set for each of the TITLES."""

    author: object
    terms: tuple[set[str], ...]


def written_text(record: dict) -> str:
    """The text with its words and tags as they were. Masks stay; offsets are the input's."""
    text, shift = record["text"], 0
    for edit in record["edits"]:
        start = edit["start"] + shift
        if edit["kind"] in ("word", "hashtag"):
            text = text[:start] + edit["from"] + text[start + len(edit["to"]) :]
        else:
            shift += len(edit["to"]) - (edit["end"] - edit["start"])
    return text


def terms(text: str) -> set[str]:
    return set(TERM.findall(text.lower())) - STOP_WORDS - {""}


def read_post(record: dict) -> Post:
    """A post with no author counts as someone else's than any other."""
    hashtags = {hashtag["words"] for hashtag in record.get("hashtags", ())} - {""}
    words = {term for term in terms(" ".join([record["text"], *hashtags])) if term[0] != "#"}
    return Post(record.get("author") or object(), (terms(written_text(record)), words, hashtags))


class Trends:
    def __init__(self, window: int) -> None:
        self.window = window
        # By id. A deleted post is None, and so is a deleted account, under ("author", its name).
        self.posts: OrderedDict[object, Post | None] = OrderedDict()
        self.positions: dict[tuple, tuple[int, int]] = {}
        self.repeats = 0

    def add(self, message: ConsumerRecord) -> None:
        if self.is_repeat(message):
            self.repeats += 1
            return
        if message.value is None:
            record = {"id": (message.key or b"").decode(errors="replace"), "deleted": True}
        else:
            record = json.loads(message.value)
        post_id = record["id"] or object()
        if record.get("deleted"):
            self.posts[record["id"] or ("author", record.get("author"))] = None
        elif self.posts.get(post_id, ()) is not None:
            self.posts[post_id] = read_post(record)
        if len(self.posts) > self.window:
            self.posts.popitem(last=False)

    def is_repeat(self, message: ConsumerRecord) -> bool:
        """First copies keep their order between two partitions, so one position is enough."""
        headers = dict(message.headers)
        topic = headers["source_topic"], headers.get("source_topic_id")
        route = message.partition, topic, headers["source_partition"]
        position = int(headers["source_offset"]), int(headers["source_item"])
        if position <= self.positions.get(route, (-1, 0)):
            return True
        self.positions[route] = position
        return False

    def report(self, top: int) -> str:
        posts = [
            post
            for post in self.posts.values()
            if post and ("author", post.author) not in self.posts
        ]
        columns = []
        for side, title in enumerate(TITLES):
            authors = defaultdict(set)
            for post in posts:
                for term in post.terms[side]:
                    authors[term].add(post.author)
            ranked = sorted((-len(users), term) for term, users in authors.items())[:top]
            columns.append([title, *(f"{-count} {term}" for count, term in ranked)])
        rows = [
            "{:23} {:23} {}".format(*row).rstrip() for row in zip_longest(*columns, fillvalue="")
        ]
        everyone = len({post.author for post in posts})
        summary = f"Posts: {len(posts)}; authors: {everyone}; repeats dropped: {self.repeats}"
        return "\n".join([summary, *rows, ""])


async def follow(options: argparse.Namespace) -> None:
    trends, remaining = Trends(options.window), options.count
    clock = asyncio.get_running_loop().time
    consumer = AIOKafkaConsumer(
        options.topic,
        bootstrap_servers=options.broker.split(","),
        auto_offset_reset="earliest",
        isolation_level="read_committed",
    )
    try:
        await consumer.start()
        while remaining > 0:
            due = clock() + REPORT_SECONDS
            while remaining > 0 and clock() < due:
                batches = await consumer.getmany(timeout_ms=500, max_records=min(remaining, 5000))
                for messages in batches.values():
                    remaining -= len(messages)
                    for message in messages:
                        trends.add(message)
            print(trends.report(options.top), flush=True)
    except KafkaError as error:
        sys.exit(f"Cannot read {options.topic}: {error}")
    finally:
        await consumer.stop()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--broker", default="127.0.0.1:9092")
    parser.add_argument("--topic", default="tweets.normalized")
    parser.add_argument("--window", type=int, default=10_000, help="how many posts to keep")
    parser.add_argument("--top", type=int, default=10, help="how many terms to show")
    parser.add_argument("--count", type=int, default=sys.maxsize, help="stop after these messages")
    with suppress(KeyboardInterrupt):
        asyncio.run(follow(parser.parse_args()))
