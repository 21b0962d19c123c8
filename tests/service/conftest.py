import os
from contextlib import contextmanager

import pytest

from tests.service.harness import DELIVERIES, Harness


@pytest.fixture(scope="session")
def open_harness(broker, pytestconfig, tmp_path_factory):
    @contextmanager
    def open_harness():
        """Workers run in an empty folder, clear of the checkout's and the user's settings."""
        real_kafka = pytestconfig.getoption("--broker") == "kafka"
        with (
            pytest.MonkeyPatch.context() as patch,
            Harness(broker, tmp_path_factory.mktemp("harness"), real_kafka) as harness,
        ):
            patch.chdir(tmp_path_factory.mktemp("working"))
            for variable in [name for name in os.environ if name.startswith("STREAM_NORM_")]:
                patch.delenv(variable)
            harness.create_topic(harness.input)
            yield harness

    return open_harness


@pytest.fixture
def harness(open_harness):
    with open_harness() as harness:
        yield harness


@pytest.fixture(params=DELIVERIES)
def delivery(request, harness):
    """Runs a test under each way of delivery."""
    harness.settings["delivery"] = request.param
    return request.param
