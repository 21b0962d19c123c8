"""A browser, and the broker: the embedded one, or Apache Kafka with --broker=kafka."""

import pytest


def pytest_addoption(parser):
    parser.addoption("--broker", choices=["embedded", "kafka"], default="embedded")


def pytest_configure(config):
    config.addinivalue_line("markers", "real_kafka: needs what the embedded broker lacks")
    config.addinivalue_line("markers", "any_broker: would show nothing more on Apache Kafka")


def pytest_collection_modifyitems(config, items):
    real = config.getoption("--broker") == "kafka"
    for item in items:
        if item.get_closest_marker("any_broker" if real else "real_kafka"):
            reason = "runs on the embedded broker" if real else "needs --broker=kafka"
            item.add_marker(pytest.mark.skip(reason=reason))


@pytest.fixture(scope="module")
def browser():
    from tests.browser import open_browser

    with open_browser() as browser:
        yield browser


@pytest.fixture(scope="session")
def broker(request, tmp_path_factory):
    """The address of a broker on loopback."""
    if request.config.getoption("--broker") == "kafka":
        from tests.local_kafka.launcher import KafkaNode

        properties = {
            "auto.create.topics.enable": "false",
            "log.cleaner.backoff.ms": "200",
            "transaction.abort.timed.out.transaction.cleanup.interval.ms": "500",
        }
        with KafkaNode(tmp_path_factory.mktemp("kafka"), properties=properties) as node:
            yield node.address
    else:
        from stream_norm.service.clients.embedded_broker import embedded_broker

        with embedded_broker() as address:
            yield address
