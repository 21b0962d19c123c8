"""Does a refresh learn planted spellings, do two workers take them up, and does rollback undo it?

Runs the real commands on Apache Kafka, with the posts that the English pack was built without.
Those have no authors, so each is given one of 10,000 at random. Needs Java and Maven.
"""

import argparse
import os
import random
import runpy
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

import orjson
from confluent_kafka import Consumer, Producer, TopicPartition
from plantings import invent, is_unsolved, plant

from lexicon_builder.recipe import data_files, read_recipe
from lexicon_builder.refresh.changes import METHOD
from lexicon_builder.sources.corpus import distinct_posts, held_out_limit
from stream_norm import Normalizer
from stream_norm.pack.pack import load_pack
from stream_norm.service.clients.process import WorkerProcess

ROOT = Path(__file__).resolve().parents[1]
AUTHORS = 10_000
PARTITIONS = 6
PATIENCE_SECONDS = 120
# Posts in which each spelling is tried on the workers. The refresh sees none of them.
PROBES = 5
LEAST_LEARNED = 0.8


def held_out_posts(data: Path) -> list[str]:
    recipe = read_recipe(ROOT / "conf/recipes/en.toml")
    files = data_files(data, recipe.raw)
    limit = held_out_limit(files, recipe.held_out_posts)
    return [post for _, mark, post in distinct_posts(files) if mark < limit]


def run(command: str, *arguments: str, **settings: str) -> str:
    variables = {f"STREAM_NORM_{name.upper()}": value for name, value in settings.items()}
    program = str(Path(sys.executable).with_name(command))
    done = subprocess.run(
        [program, *arguments], env=os.environ | variables, capture_output=True, text=True
    )
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


class Fleet:
    """Two workers, seen through their topics."""

    def __init__(self, broker: str, stack: ExitStack) -> None:
        self.workers = [stack.enter_context(WorkerProcess({}, Path(f"{n}.log"))) for n in (1, 2)]
        options = {"bootstrap.servers": broker, "log_level": 0}
        self._producer = Producer(options)
        self._consumer = Consumer(options | {"group.id": "benchmark"})
        stack.callback(self._consumer.close)
        self.wait_until(lambda: len(self.versions()) == 2)
        self._consumer.assign(
            [TopicPartition("tweets.normalized", one, 0) for one in range(PARTITIONS)]
        )
        self._sent = 0

    def versions(self) -> list[str]:
        listing = orjson.loads(run("stream-norm", "lexicon", "list", "--json"))
        return [worker["versions"].get("en") for worker in listing["workers"]]

    def wait_until(self, condition: Callable[[], bool]) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            for worker in self.workers:
                worker.check_running()
            if time.monotonic() > deadline:
                sys.exit(f"gave up waiting for the workers:\n{self.workers[0].log}")

    def send(self, topic: str, posts: list[str], authors: list[str]) -> list[str]:
        ids = [str(self._sent + number) for number in range(len(posts))]
        self._sent += len(posts)
        for post_id, text, author in zip(ids, posts, authors, strict=True):
            event = {"id": post_id, "text": text, "lang": "en", "author": author}
            self._producer.produce(topic, orjson.dumps(event), post_id)
        self._producer.flush(PATIENCE_SECONDS)
        return ids

    def normalize(self, posts: list[str], authors: list[str]) -> list[dict]:
        ids, records = self.send("tweets.raw", posts, authors), {}

        def have_all() -> bool:
            for message in self._consumer.consume(10_000, 0.2):
                record = orjson.loads(message.value())
                records[record["id"]] = record
            return all(post_id in records for post_id in ids)

        self.wait_until(have_all)
        return [records[post_id] for post_id in ids]

    def probe(self, posts: list[str], version: str) -> list[dict]:
        self.wait_until(lambda: self.versions() == [version, version])
        records = self.normalize(posts, [""] * len(posts))
        if {record["lexicon"] for record in records} != {version}:
            sys.exit(f"some records were not made by {version}")
        return records


def refresh(name: str, *arguments: str, **settings: str) -> tuple[str, dict[str, str]]:
    """The version of the next pack, and what it has learned."""
    started = time.monotonic()
    run("lexicon-builder", "refresh", "--state", name, *arguments, **settings)
    pack = load_pack(Path(name, "en", "pack"))
    best = {key: pack.lexicon.candidates(key)[0] for key in pack.lexicon.entries}
    print(f"{name}: the refresh took {time.monotonic() - started:.0f} s")
    learned = {key: one.text for key, one in best.items() if one.method == METHOD}
    return pack.version, {key: text for key, text in learned.items() if text != key}


def corrected(records: list[dict], spellings: dict[str, str]) -> int:
    edits = (edit for record in records for edit in record["edits"] if edit["kind"] == "word")
    return sum(spellings.get(edit["from"]) == edit["to"] for edit in edits)


def measure(fleet: Fleet, posts: list[str], options: argparse.Namespace) -> bool:
    shipped, seed = Normalizer.load("en"), options.seed
    spellings = invent(posts, shipped, options.spellings, options.uses, seed)
    assert all(is_unsolved(noisy, word, shipped) for noisy, word in spellings.items())
    probed, in_probes = plant(posts, spellings, PROBES, seed)
    probes = [probed[number] for number in in_probes]
    rest = [post for number, post in enumerate(posts) if number not in in_probes]
    stream, planted = plant(rest, spellings, options.uses, seed)
    generator = random.Random(seed)
    crowd = [f"author-{generator.randrange(AUTHORS)}" for _ in stream]
    print(f"{len(spellings)} unsolved spellings in {len(planted):,} of {len(stream):,} posts")

    before = fleet.probe(probes, shipped.version)
    fleet.normalize(stream, crowd)
    version, learned = refresh("crowd", "--publish", "--report", str(options.report))
    right = dict(learned.items() & spellings.items())
    others = {noisy: word for noisy, word in learned.items() if noisy not in right}
    print(f"  learned {len(right)} of {len(spellings)}; other entries: {others or 'none'}")
    print(f"  missed: {dict(sorted(spellings.items() - right.items()))}")
    after = fleet.probe(probes, version)
    run("stream-norm", "lexicon", "rollback")
    undone = fleet.probe(probes, shipped.version)
    counts = [corrected(records, spellings) for records in (before, after, undone)]
    print(f"  of {len(probes)} unseen uses, the workers correct {counts[0]} before,", end=" ")
    print(f"{counts[1]} after, and {counts[2]} after the rollback")
    is_undone = [one["text"] for one in before] == [one["text"] for one in undone]

    # One author's share of the window holds all the uses of only a few spellings. Each spelling
    # has a single author of its own, so that it is the lack of support that stops it.
    alone = [planted.get(number, author) for number, author in enumerate(crowd)]
    fleet.send("tweets.spam", stream, alone)
    _, from_one = refresh("single-author", input_topic="tweets.spam")
    print(f"  learned {len(from_one.keys() & spellings.keys())} of {len(spellings)}")

    least = LEAST_LEARNED * len(spellings)
    is_live = counts[0] == 0 < counts[1]
    return len(right) >= least and is_live and is_undone and from_one.keys().isdisjoint(spellings)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds raw/en")
    parser.add_argument("--spellings", type=int, default=100)
    parser.add_argument("--uses", type=int, default=40, help="posts with each spelling")
    parser.add_argument("--seed", type=int, default=3, help="0 to 2 were used for tuning")
    parser.add_argument("--report", type=Path, default=Path("build/refresh-benchmark.html"))
    options = parser.parse_args()
    options.report = options.report.resolve()
    posts = held_out_posts(options.data)
    launcher = runpy.run_path(str(ROOT / "tests" / "local_kafka" / "launcher.py"))
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        # An empty folder has no settings file.
        os.chdir(folder)
        for name in [name for name in os.environ if name.startswith("STREAM_NORM_")]:
            del os.environ[name]
        properties = {"num.partitions": str(PARTITIONS)}
        node = stack.enter_context(launcher["KafkaNode"](folder / "kafka", properties=properties))
        os.environ["STREAM_NORM_BROKER"] = node.address
        passed = measure(Fleet(node.address, stack), posts, options)
    sys.exit(0 if passed else "a condition was not met")


if __name__ == "__main__":
    main()
