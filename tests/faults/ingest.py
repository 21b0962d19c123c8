"""Sends a local live stream through `ingest bluesky` and a worker, under faults, and audits it.

Connections are dropped, the command is killed, and the broker is held up for most of each second.
"""

import argparse
import random
import signal
import sys
import tempfile
import threading
import time
from collections import defaultdict
from contextlib import ExitStack, contextmanager
from pathlib import Path

import orjson

from stream_norm.feeds.items import read_id
from stream_norm.service.clients.process import WorkerProcess
from stream_norm.settings import Settings
from tests.faults.audit import read_topic
from tests.faults.cluster import Cluster
from tests.faults.waiting import RunError, wait_for
from tests.faults.workplace import enter_workplace
from tests.service.ingest_process import IngestProcess
from tests.service.live_server import FIRST, POSTS, SECOND, Happening, LiveServer

PATHS = {"first": FIRST, "second": SECOND}
# As in a capture of the first protocol.
MOST_LATENESS = 32_000


def happenings(count, chance, late):
    """A tenth are deletes, half of which follow their post closely."""
    alive = []
    for number in range(count):
        draw = chance.random()
        if draw < 0.1 and len(alive) > 5:
            place = -chance.randint(1, 5) if draw < 0.05 else chance.randrange(len(alive))
            yield Happening("delete", alive.pop(place))
        elif draw > 0.99:
            yield Happening("account", number)
        else:
            alive.append(number)
            lateness = chance.randrange(MOST_LATENESS) if late and draw > 0.75 else 0
            yield Happening("create", number, f"c u l8r, thx for number {number}", lateness)


@contextmanager
def slowed(node):
    """It is stopped for 0.6 s in each second, and once in a while for 6 s."""
    ending = threading.Event()

    def hold_up():
        turn = 0
        while not ending.wait(0.4):
            turn += 1
            node.process.send_signal(signal.SIGSTOP)
            ending.wait(0.6 if turn % 20 else 6)
            node.process.send_signal(signal.SIGCONT)

    thread = threading.Thread(target=hold_up)
    thread.start()
    try:
        yield
    finally:
        ending.set()
        thread.join()


def strike(options, events, server, start, chance):
    """Each fault comes while its share of the events is on the way. Return the last process."""
    faults = ["kill"] * options.kills + ["drop"] * options.drops
    chance.shuffle(faults)
    ingest, share = start(), -(-len(events) // len(faults))
    for index, fault in enumerate(faults):
        wait_for(lambda one=ingest: one.check_running() or server.connections, "a connection")
        published = len(server.events)
        server.publish(events[index * share : (index + 1) * share])
        due = published + chance.uniform(0.3, 0.9) * (len(server.events) - published)
        wait_for(lambda due=due: server.sent >= due, "the events to be read")
        time.sleep(chance.random())
        print(f"{server.sent:9,} sent  {fault}", flush=True)
        if fault == "kill":
            ingest.kill()
            server.drop()
            ingest = start()
        elif not server.drop(chance.choice(["reset", "close", "error"])):
            raise RunError("there was no connection to drop")
    return ingest


def audit(events, messages):
    """The numbers of records that are lost and repeated, and of posts that end in a wrong state."""
    wanted, found = defaultdict(list), defaultdict(list)
    for event in events:
        if event.action != "account":
            wanted[read_id(f"at://{event.did}/{POSTS}/{event.post}")].append(event.action)
    for message in messages:
        record = orjson.loads(message.value())
        found[record["id"]].append("delete" if record.get("deleted") else "create")
    lost = sum(len({*actions} - {*found[key]}) for key, actions in wanted.items())
    repeated = sum(len(actions) - len({*actions}) for actions in found.values())
    wrong = sum(bool(got) and got[-1:] != wanted[key][-1:] for key, got in found.items())
    return lost, repeated, wrong


def run(options, folder):
    enter_workplace(folder)
    chance = random.Random(options.seed)
    events = list(happenings(options.events, chance, late=options.protocol == "first"))
    with Cluster(folder, 1) as cluster, LiveServer() as server, ExitStack() as stack:
        cluster.start()
        own = {"broker": cluster.address}
        settings, url, runs = Settings(**own), server.url(PATHS[options.protocol]), []

        def start():
            runs.append(IngestProcess("bluesky", url, own, folder / f"ingest-{len(runs)}.log"))
            stack.callback(runs[-1].kill)
            return runs[-1]

        worker = stack.enter_context(WorkerProcess(own, folder / "worker.log"))
        wait_for(lambda: "Reading partitions" in worker.log, "the worker")
        with slowed(cluster.nodes[1]):
            ingest = strike(options, events, server, start, chance)
        last = b'"end"'
        server.publish([last])
        wait_for(lambda: sum(cluster.ends(settings.dead_letter_topic).values()), "the last event")
        if ingest.stop():
            raise RunError("the command did not stop cleanly")
        total = sum(cluster.ends(settings.input_topic).values())
        wait_for(lambda: cluster.committed(settings.input_topic) == total, "the worker")
        lost, repeated, wrong = audit(events, read_topic(cluster, settings.output_topic))
    gaps = sum(one.log.count("Gap:") for one in runs)
    deletes = sum(event.action == "delete" for event in events)
    print(f"\nSeed {options.seed}, {options.protocol} protocol: {len(events):,} events, ", end="")
    print(f"{deletes:,} of them deletes; {options.drops} drops and {options.kills} kills")
    print(f"Lost: {lost:,}; out of order: {wrong:,}; repeated: {repeated:,}; gaps logged: {gaps}")
    return not (lost or wrong or gaps)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=200_000)
    parser.add_argument("--drops", type=int, default=20)
    parser.add_argument("--kills", type=int, default=5)
    parser.add_argument("--protocol", choices=PATHS, default="first")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    started = time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        try:
            if not run(options, Path(folder)):
                raise RunError("events are missing or out of order")
        except RunError as error:
            logs = [path.read_text()[-2000:] for path in sorted(Path(folder).glob("*.log"))]
            sys.exit("\n".join([*logs, f"FAILED: {error}"]))
    print(f"Passed in {time.monotonic() - started:.0f} s")


if __name__ == "__main__":
    main()
