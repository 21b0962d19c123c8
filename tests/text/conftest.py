from functools import cache

import pytest

from stream_norm import Normalizer


@pytest.fixture(scope="session")
def load():
    return cache(Normalizer.load)
