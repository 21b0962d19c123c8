"""The faults. Each returns once it has struck, so recovery overlaps the next."""

import signal
import time

import orjson

from stream_norm.service.errors import BrokerError
from stream_norm.service.lexicons import fleet
from tests.faults.marks import POISON
from tests.faults.waiting import wait_for

DENIED = "TopicAuthorizationFailedError"
# Room for any one post, but not for a batch of them.
_SMALL_BATCH_BYTES = 20_000
_USUAL_BATCH_BYTES = 1_048_588
_BAD_RECORDS = [
    b'{"id": "1", "text": "cut of',
    b"\xff\xfe\x00",
    b'{"id": "1", "text": 7}',
    b"[" * 5000,
    orjson.dumps({"id": "1", "text": "long " * 30_000}),
]


class Faults:
    def __init__(self, settings, cluster, crew, traffic, chance):
        self._settings, self._cluster, self._crew = settings, cluster, crew
        self._traffic, self._chance = traffic, chance
        self._reloads = 0

    def schedule(self, rounds):
        """Every kind once in each round, in a random order."""
        kinds = [
            self.kill_worker,
            self.terminate_worker,
            self.pause_worker,
            self.join,
            self.leave,
            self.restart_broker,
            self.kill_leader,
            self.deny_writes,
            self.refuse_batches,
            self.break_core,
            self.reload,
            self.bad_records,
        ]
        return [kind for _ in range(rounds) for kind in self._chance.sample(kinds, len(kinds))]

    def kill_worker(self):
        self._crew.end(self._victim(), signal.SIGKILL)

    def terminate_worker(self):
        self._crew.end(self._victim(), signal.SIGTERM)

    def pause_worker(self):
        self._crew.pause(self._victim(), self._settings.session_timeout + 2)

    def join(self):
        """Each round has one join and one leave, so there are always 1 to 3 workers."""
        self._crew.wanted += 1

    def leave(self):
        victim = self._victim()
        self._crew.wanted -= 1
        self._crew.end(victim, signal.SIGTERM)

    def restart_broker(self):
        node = self._leader()
        node.stop()
        node.start()

    def kill_leader(self):
        node, topic = self._leader(), self._settings.output_topic
        node.process.kill()
        node.process.wait()
        wait_for(lambda: not {node.node_id, -1} & {*self._cluster.leaders(topic)}, "new leaders")
        node.start()

    def deny_writes(self):
        """The brokers reject every produce until a worker has given up."""
        before = self._crew.exits()[DENIED]
        self._cluster.deny_writes(self._settings.output_topic)
        wait_for(lambda: self._crew.exits()[DENIED] > before, "a worker to be denied")
        self._cluster.allow_writes(self._settings.output_topic)

    def refuse_batches(self):
        """The brokers reject large batches, which workers must split without losing their order."""
        topic = self._settings.output_topic
        self._cluster.set_config(topic, "max.message.bytes", _SMALL_BATCH_BYTES)
        self._traffic.burst()
        time.sleep(2)
        self._cluster.set_config(topic, "max.message.bytes", _USUAL_BATCH_BYTES)

    def break_core(self):
        self._traffic.plant([orjson.dumps({"id": "1", "text": POISON, "lang": "en"})] * 10)

    def bad_records(self):
        self._traffic.plant(_BAD_RECORDS)

    def reload(self):
        """One change by SIGHUP and one through the topic."""
        self._reloads += 1
        (self._settings.lexicon_dir / "en/overrides.tsv").write_text(f"zqa\tw{self._reloads}\n")
        for worker in self._crew.ready():
            worker.process.send_signal(signal.SIGHUP)
        wait_for(self._set_override, "the lexicon topic")

    def _set_override(self):
        try:
            return fleet.set_overrides(self._settings, "en", {"zqb": f"w{self._reloads}"})
        except BrokerError:
            return None

    def _victim(self):
        ready = self._crew.ready()
        # One draw however many are ready, so that timing does not change later choices.
        return ready[int(self._chance.random() * len(ready))]

    def _leader(self):
        """The leader of an output partition, once the cluster can spare it."""
        self._cluster.wait_until_in_sync()
        self._cluster.elect_preferred_leaders()
        leaders = self._cluster.leaders(self._settings.output_topic)
        return self._cluster.nodes[self._chance.choice([one for one in leaders if one > 0])]
