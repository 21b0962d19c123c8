"""Runs Apache Kafka on loopback, from jars that Maven fetches. Needs Java 17 and Maven."""

import argparse
import base64
import hashlib
import random
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

POM = Path(__file__).with_name("pom.xml")
CACHE = Path(__file__).resolve().parents[2] / ".cache"
HOST = "127.0.0.1"
START_SECONDS = 120
# Below the range of outgoing connections, one of which could take the port of a stopped broker.
_PORTS = iter(random.sample(range(20_000, 32_000), 12_000))


class LaunchError(Exception):
    """Kafka could not be fetched or started."""


def free_port() -> int:
    for port in _PORTS:
        with socket.socket() as listener, suppress(OSError):
            listener.bind((HOST, port))
            return port
    raise LaunchError("no port is free")


def fetch_jars() -> Path:
    """Return the folder of Kafka's jars, fetching them once for each version of the pom."""
    folder = CACHE / f"kafka-jars-{hashlib.sha256(POM.read_bytes()).hexdigest()[:8]}"
    if not folder.exists():
        if not shutil.which("mvn"):
            raise LaunchError("mvn is not on PATH; install Maven and Java 17 or later")
        CACHE.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            partial = Path(scratch, "jars")
            goal = ["dependency:copy-dependencies", f"-DoutputDirectory={partial}"]
            _run(["mvn", "--batch-mode", "--quiet", "--file", str(POM), *goal])
            if not folder.exists():
                partial.rename(folder)
    return folder


def compile_plugin(name: str, folder: Path) -> Path:
    """Compile a Java file from beside this one, and return the folder of its class."""
    if not shutil.which("javac"):
        raise LaunchError("javac is not on PATH; install a JDK, 17 or later")
    classes, source = folder / "classes", str(POM.with_name(name))
    _run(["javac", "--release", "17", "-cp", f"{fetch_jars()}/*", "-d", str(classes), source])
    return classes


def _run(command: list[str]) -> None:
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode:
        raise LaunchError(f"{command[0]} failed:\n{result.stdout}{result.stderr}")


def _java(heap_megabytes: int, plugins: Path | None) -> list[str]:
    if not shutil.which("java"):
        raise LaunchError("java is not on PATH; install Java 17 or later")
    options = [f"-Xmx{heap_megabytes}m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"]
    log_level = "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn"
    classes = f"{fetch_jars()}/*" + (f":{plugins}" if plugins else "")
    return ["java", *options, log_level, "-cp", classes]


def _new_cluster_id() -> str:
    return base64.urlsafe_b64encode(uuid.uuid4().bytes).decode().rstrip("=")


@dataclass
class KafkaNode:
    """One broker with its controller. `properties` override the server's configuration.

    Nodes form a cluster when they share `cluster_id` and `controller.quorum.voters`.
    """

    folder: Path
    port: int = field(default_factory=free_port)
    controller_port: int = field(default_factory=free_port)
    node_id: int = 1
    cluster_id: str = field(default_factory=_new_cluster_id)
    properties: dict[str, str] = field(default_factory=dict)
    heap_megabytes: int = 512
    plugins: Path | None = None
    process: subprocess.Popen[bytes] = field(init=False)

    @property
    def address(self) -> str:
        return f"{HOST}:{self.port}"

    @property
    def log_file(self) -> Path:
        return self.folder / "server.log"

    def _configuration(self) -> dict[str, str]:
        controller = f"{HOST}:{self.controller_port}"
        return {
            "process.roles": "broker,controller",
            "node.id": str(self.node_id),
            "controller.quorum.voters": f"{self.node_id}@{controller}",
            "controller.listener.names": "CONTROLLER",
            "listeners": f"PLAINTEXT://{self.address},CONTROLLER://{controller}",
            "advertised.listeners": f"PLAINTEXT://{self.address}",
            "log.dirs": str(self.folder.resolve() / "data"),
            "log.cleaner.dedupe.buffer.size": str(16 * 2**20),
            "group.initial.rebalance.delay.ms": "0",
            "offsets.topic.num.partitions": "1",
            "offsets.topic.replication.factor": "1",
            "transaction.state.log.num.partitions": "1",
            "transaction.state.log.replication.factor": "1",
            "transaction.state.log.min.isr": "1",
            **self.properties,
        }

    def start(self) -> None:
        """Start the process. Data from an earlier run in the same folder is kept."""
        if self._is_listening():
            raise LaunchError(f"{self.address} is in use; choose another port")
        self.folder.mkdir(parents=True, exist_ok=True)
        file = self.folder / "server.properties"
        file.write_text("".join(f"{key}={value}\n" for key, value in self._configuration().items()))
        java = _java(self.heap_megabytes, self.plugins)
        if not (self.folder / "data" / "meta.properties").exists():
            options = [f"--cluster-id={self.cluster_id}", f"--config={file}"]
            _run([*java, "kafka.tools.StorageTool", "format", *options])
        with self.log_file.open("ab") as log:
            self.process = subprocess.Popen(
                [*java, "kafka.Kafka", str(file)], stdout=log, stderr=log
            )

    def wait_until_ready(self) -> None:
        deadline = time.monotonic() + START_SECONDS
        while not self._is_listening():
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise LaunchError(f"Kafka did not start:\n{self.log_file.read_text()[-4000:]}")
            time.sleep(0.1)

    def _is_listening(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex((HOST, self.port)) == 0

    def stop(self) -> None:
        self.process.terminate()
        try:
            self.process.wait(30)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()

    def __enter__(self) -> Self:
        self.start()
        try:
            self.wait_until_ready()
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=9092)
    parser.add_argument("--controller-port", type=int, default=free_port())
    parser.add_argument("--data", type=Path, default=CACHE / "kafka", help="kept between runs")
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with KafkaNode(options.data, options.port, options.controller_port) as node:
            print(f"Kafka is on {node.address}; Ctrl-C stops it. Log: {node.log_file}", flush=True)
            sys.exit(f"Kafka ended with status {node.process.wait()}; see {node.log_file}")
    except LaunchError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        print("Kafka has stopped.")


if __name__ == "__main__":
    main()
