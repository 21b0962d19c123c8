"""The faults. Most return once they have struck, so recovery overlaps the next."""

import signal
import time
from contextlib import contextmanager
from pathlib import Path

import orjson

from stream_norm.service.errors import BrokerError
from stream_norm.service.lexicons import fleet
from tests.faults import marks
from tests.faults.waiting import RunError, wait_for

DENIED = "TopicAuthorizationFailedError"
_ASSIGNED = "Reading partitions"
# Room for any one post, but not for a batch of them.
_SMALL_BATCH_BYTES = 20_000
_USUAL_BATCH_BYTES = 1_048_588
_BAD_RECORDS = [
    b'{"id": "1", "text": "cut of',
    b"\xff\xfe\x00",
    b'{"id": "1", "text": 7}',
    b"[" * 5000,
    b"[" + b"1," * 450_000 + b"1]",
    orjson.dumps({"id": "1", "text": "long " * 30_000}),
]
_SLOW_POST = "m " * 49_000
_EMOJI_POST = "\N{GRINNING FACE}" * 11_000


class Faults:
    def __init__(self, options, settings, cluster, crew, traffic, chance):
        self._options = options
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
            self.outage,
            self.kill_coordinator,
            self.pause_before_writing,
            self.pause_before_committing,
            self.pause_in_commit,
            self.kill_before_committing,
            self.slow_posts,
            self.remake_input,
        ]
        if only := self._options.only:
            if unknown := {*only} - {kind.__name__ for kind in kinds}:
                raise RunError(f"there is no fault {min(unknown)}")
            kinds = [kind for kind in kinds if kind.__name__ in only]
        return [kind for _ in range(rounds) for kind in self._chance.sample(kinds, len(kinds))]

    def kill_worker(self):
        self._crew.end(self._victim(), signal.SIGKILL)

    def terminate_worker(self):
        self._crew.end(self._victim(), signal.SIGTERM)

    def pause_worker(self):
        self._crew.pause(self._victim(), self._settings.session_timeout + 2)

    def join(self):
        """Each round has one join and one leave, so there are 1 to 3 workers between faults."""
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
        self._kill(self._leader())

    def kill_coordinator(self):
        """And the next worker to ask for the group's offsets gets an error."""
        self._cluster.wait_until_in_sync()
        Path(marks.COORDINATOR_ERROR).touch()
        self._kill(self._cluster.coordinator())

    def _kill(self, node):
        topic = self._settings.output_topic
        node.process.kill()
        node.process.wait()
        wait_for(lambda: not {node.node_id, -1} & {*self._cluster.leaders(topic)}, "new leaders")
        node.start()

    def outage(self):
        """Every broker is killed. No worker may end over it, or count it as a failed reload."""
        self._cluster.wait_until_in_sync()
        workers = self._everyone()
        failures = self._crew.total("reload_failures_total")
        for node in self._cluster.nodes.values():
            node.process.kill()
        time.sleep(self._options.outage)
        self._cluster.start()
        self._traffic.wait_until_committed(self._cluster)
        if set(self._everyone()) != set(workers):
            raise RunError("a worker did not outlive an outage")
        if self._crew.total("reload_failures_total") > failures:
            raise RunError("an outage was counted as a failed reload")

    def pause_before_writing(self):
        self._pause_until_replaced(marks.BEFORE_WRITING)

    def pause_before_committing(self):
        self._pause_until_replaced(marks.BEFORE_COMMITTING)

    def pause_in_commit(self):
        self._pause_until_replaced(marks.IN_COMMIT)

    def _pause_until_replaced(self, point):
        """The worker goes on only when another has its partitions, and has had time for them."""
        with self._one_more_if(self._crew.wanted == 1):
            workers = self._everyone()
            paused = self._crew.halt_at(point)
            heir = next(worker for worker in workers if worker is not paused)
            assignments = heir.log.count(_ASSIGNED)
            wait_for(lambda: heir.log.count(_ASSIGNED) > assignments, "a rebalance")
            # At the later points a transaction is open, which would time out meanwhile.
            if point == marks.BEFORE_WRITING:
                self._traffic.wait_until_committed(self._cluster)
            time.sleep(1)
            self._crew.resume(paused)
            time.sleep(1)

    def kill_before_committing(self):
        self._crew.end(self._crew.halt_at(marks.BEFORE_COMMITTING), signal.SIGKILL)

    def slow_posts(self):
        """More work in one fetch than a rebalance waits for, and then a rebalance."""
        self._traffic.plant_posts([_EMOJI_POST, *[_SLOW_POST] * self._options.slow_posts])
        time.sleep(0.5)
        with self._one_more_if(True):
            self._traffic.wait_until_committed(self._cluster)
            self._everyone()

    def remake_input(self):
        """With all delivered, the workers are paused and the topic is made anew, twice.

        The second time, the new topic soon holds more than the offsets that the workers have.
        """
        topic = self._settings.input_topic
        for is_second in (False, True):
            workers = self._everyone()
            self._traffic.finish()
            self._traffic.wait_until_committed(self._cluster)
            for worker in workers:
                self._crew.end(worker, signal.SIGSTOP)
            partitions = len(self._cluster.leaders(topic))
            self._cluster.delete_topic(topic)
            self._cluster.create_topic(topic, partitions)
            had = self._traffic.sent - self._traffic.sent_before
            self._traffic.start()
            if is_second:
                self._traffic.burst(2 * had)
                wait_for(lambda n=had: sum(self._cluster.ends(topic).values()) > 2 * n, "posts")
            for worker in workers:
                self._crew.resume(worker)

    @contextmanager
    def _one_more_if(self, wanted):
        self._crew.wanted += wanted
        yield
        if wanted:
            self._crew.wanted -= 1
            self._crew.end(self._crew.running[-1], signal.SIGTERM)

    def _everyone(self):
        """The workers, once as many as are wanted are all ready."""

        def all_ready():
            ready = self._crew.ready()
            return len(ready) == len(self._crew.running) == self._crew.wanted and ready

        return wait_for(all_ready, "every worker")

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
        self._traffic.burst(2000)
        time.sleep(2)
        self._cluster.set_config(topic, "max.message.bytes", _USUAL_BATCH_BYTES)

    def break_core(self):
        self._traffic.plant([orjson.dumps({"id": "1", "text": marks.POISON, "lang": "en"})] * 10)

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
