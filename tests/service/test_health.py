"""Liveness and readiness, on a clock that the test moves."""

from types import SimpleNamespace

import pytest

from stream_norm.service.monitoring.health import Health


@pytest.fixture
def clock():
    return SimpleNamespace(now=0)


@pytest.fixture
def health(clock):
    health = Health(session_timeout=30, clock=lambda: clock.now)
    health.in_group = True
    health.note_progress()
    health.note_lag({0: 5})
    assert (health.why_not_alive(), health.why_not_ready()) == (None, None)
    return health


def test_worker_that_is_stuck_while_the_broker_answers_is_not_alive(health, clock):
    clock.now = 11
    health.note_lag({0: 9})
    assert (health.why_not_alive(), health.why_not_ready()) == (None, "nothing delivered for 11 s")
    clock.now = 181
    assert health.why_not_alive() == "stuck for 181 s"


def test_long_outage_is_no_cause_for_a_restart_and_shows_no_stale_lag(health, clock):
    clock.now = 1000
    health.note_silent_broker()
    assert (health.why_not_alive(), health.lag) == (None, None)
    assert health.why_not_ready() == "the broker does not answer"


def test_worker_is_not_ready_during_a_rebalance(health):
    health.in_group = False
    assert health.why_not_ready() == "joining the group"
