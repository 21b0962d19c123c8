"""Apache Kafka for the fault run, and what an administrator can do to it."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

from confluent_kafka import (
    Consumer,
    ElectionType,
    KafkaError,
    KafkaException,
    TopicPartition,
)
from confluent_kafka.admin import (
    AclBinding,
    AclBindingFilter,
    AclOperation,
    AclPermissionType,
    AdminClient,
    AlterConfigOpType,
    ConfigEntry,
    ConfigResource,
    NewTopic,
    ResourcePatternType,
    ResourceType,
)

from stream_norm.kafka_settings import KafkaSettings
from tests.faults.waiting import wait_for
from tests.local_kafka.launcher import HOST, KafkaNode, fetch_jars

GROUP = KafkaSettings().group
_REQUEST_SECONDS = 5
# Controllers elect a leader before any rule is loaded, so they must log in as a super user.
_AUTHORIZATION = {
    "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
    "allow.everyone.if.no.acl.found": "true",
    "super.users": "User:node",
    "listener.security.protocol.map": "PLAINTEXT:PLAINTEXT,CONTROLLER:SASL_PLAINTEXT",
    "sasl.mechanism.controller.protocol": "PLAIN",
    "listener.name.controller.sasl.enabled.mechanisms": "PLAIN",
    "listener.name.controller.plain.sasl.jaas.config": (
        "org.apache.kafka.common.security.plain.PlainLoginModule required "
        'username="node" password="node" user_node="node";'
    ),
}


def _results(futures):
    return {key: future.result() for key, future in futures.items()}


class Cluster(ExitStack):
    def __init__(self, folder, size):
        super().__init__()
        first = KafkaNode(folder / "kafka-1", heap_megabytes=256)
        self.nodes = {1: first} | {
            number: KafkaNode(folder / f"kafka-{number}", node_id=number, heap_megabytes=256)
            for number in range(2, size + 1)
        }
        voters = [f"{number}@{HOST}:{node.controller_port}" for number, node in self.nodes.items()]
        properties = {
            "controller.quorum.voters": ",".join(voters),
            "default.replication.factor": size,
            "offsets.topic.replication.factor": size,
            "transaction.state.log.replication.factor": size,
            "transaction.state.log.min.isr": min(size, 2),
            "min.insync.replicas": min(size, 2),
            "auto.create.topics.enable": "false",
            "broker.heartbeat.interval.ms": 500,
            "broker.session.timeout.ms": 4000,
            **_AUTHORIZATION,
        }
        for node in self.nodes.values():
            node.cluster_id, node.properties = first.cluster_id, properties
        self.address = ",".join(node.address for node in self.nodes.values())
        self.client_options = {
            "bootstrap.servers": self.address,
            "log_level": 0,
            "reconnect.backoff.max.ms": 500,
        }
        options = self.client_options | {"socket.timeout.ms": 1000 * _REQUEST_SECONDS}
        self._admin = AdminClient(options)
        # librdkafka's admin requests for offsets hang or abort when the coordinator dies.
        options |= {"enable.auto.commit": False, "isolation.level": "read_uncommitted"}
        self._observer_options = options | {"group.id": GROUP}
        self._observer = Consumer(self._observer_options)

    def _insist(self, request, what):
        """Repeat a request until the cluster, which may be recovering, carries it out."""

        def attempt():
            try:
                return [request()]
            except KafkaException:
                return None

        return wait_for(attempt, what)[0]

    def start(self):
        """Also after every node has been stopped."""
        fetch_jars()
        with ThreadPoolExecutor() as pool:
            list(pool.map(self._start_node, self.nodes.values()))
        wait_for(lambda: len(self._metadata().brokers) == len(self.nodes), "the brokers")

    def _start_node(self, node):
        node.start()
        self.callback(lambda: (node.process.kill(), node.process.wait()))
        node.wait_until_ready()

    def _metadata(self):
        return self._insist(lambda: self._admin.list_topics(timeout=_REQUEST_SECONDS), "metadata")

    def create_topic(self, name, partitions):
        def create():
            try:
                _results(self._admin.create_topics([NewTopic(name, partitions)]))
            except KafkaException as error:
                if error.args[0].code() != KafkaError.TOPIC_ALREADY_EXISTS:
                    raise

        self._insist(create, name)
        wait_for(lambda: len(self.leaders(name)) == partitions, name)

    def delete_topic(self, name):
        self._insist(lambda: _results(self._admin.delete_topics([name])), name)
        wait_for(lambda: not self.leaders(name), f"the end of {name}")

    def coordinator(self):
        """The node that keeps the group's offsets. Their topic has one partition."""
        return self.nodes[wait_for(lambda: max(self.leaders("__consumer_offsets")[0], 0), "a node")]

    def leaders(self, topic):
        found = self._metadata().topics.get(topic)
        return [entry.leader for _, entry in sorted(found.partitions.items())] if found else []

    def wait_until_in_sync(self):
        def in_sync():
            topics = self._metadata().topics.values()
            replicas = [entry.isrs for topic in topics for entry in topic.partitions.values()]
            return all(len(current) == len(self.nodes) for current in replicas)

        wait_for(in_sync, "every replica to catch up")

    def elect_preferred_leaders(self):
        self._insist(
            lambda: self._admin.elect_leaders(ElectionType.PREFERRED).result(), "an election"
        )

    def ends(self, topic):
        places = self._partitions(topic)

        def request():
            # A client that has asked before goes on asking a leader that has been replaced.
            with closing(Consumer(self._observer_options)) as client:
                ask = client.get_watermark_offsets
                return {place.partition: ask(place, _REQUEST_SECONDS)[1] for place in places}

        return self._insist(request, f"the ends of {topic}")

    def committed(self, topic):
        """The sum of the group's offsets."""
        return sum(self.offsets(topic).values())

    def offsets(self, topic):
        places = self._partitions(topic)
        found = self._insist(lambda: self._observer.committed(places, _REQUEST_SECONDS), "offsets")
        return {entry.partition: max(0, entry.offset) for entry in found}

    def _partitions(self, topic):
        count = wait_for(lambda: len(self.leaders(topic)), topic)
        return [TopicPartition(topic, partition) for partition in range(count)]

    def set_config(self, topic, name, value):
        entry = ConfigEntry(name, str(value), incremental_operation=AlterConfigOpType.SET)
        change = [ConfigResource(ResourceType.TOPIC, topic, incremental_configs=[entry])]
        self._insist(lambda: _results(self._admin.incremental_alter_configs(change)), name)

    def deny_writes(self, topic):
        # Once a topic has a rule, all that no rule allows is denied.
        rules = [AclBinding(*_rule(topic, AclOperation.READ))]
        self._insist(lambda: _results(self._admin.create_acls(rules)), "a rule")

    def allow_writes(self, topic):
        rules = [AclBindingFilter(*_rule(topic, AclOperation.ANY))]
        self._insist(lambda: _results(self._admin.delete_acls(rules)), "a rule's removal")


def _rule(topic, operation):
    resource = (ResourceType.TOPIC, topic, ResourcePatternType.LITERAL)
    return *resource, "User:*", "*", operation, AclPermissionType.ALLOW
