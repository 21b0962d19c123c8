import json

import pytest

from stream_norm.pipeline.pipeline import Pipeline
from stream_norm.settings import Settings


@pytest.fixture(scope="session")
def pipeline():
    return Pipeline(Settings())


@pytest.fixture(scope="session")
def process(pipeline):
    """The parsed records of an event, which is given as bytes or as a JSON value."""

    def process(event, **settings):
        chosen = Pipeline(Settings(**settings)) if settings else pipeline
        value = event if isinstance(event, bytes) else json.dumps(event).encode()
        return [json.loads(record) for record in chosen.process(value)]

    return process
