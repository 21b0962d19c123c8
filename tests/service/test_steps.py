"""How a fetch is cut into steps, on a clock that only the work moves."""

from types import SimpleNamespace

import pytest
from aiokafka import TopicPartition

from stream_norm.kafka_settings import KafkaSettings
from stream_norm.service.hooks.fetch import Fetch, Member, Place
from stream_norm.service.worker import steps
from stream_norm.service.worker.steps import Stepper

pytestmark = pytest.mark.any_broker
PARTITION = TopicPartition("in", 0)
QUICK, SLOW, HUGE = b"0:1", b"0.2:1", b"0:1500000"


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0)
    monkeypatch.setattr(steps, "monotonic", lambda: clock.now)
    return clock


@pytest.fixture
def stepper(clock):
    """Each word of a value is an item, which names its seconds and the bytes of its output."""

    def record(item):
        seconds, size = item.split(b":")
        clock.now += float(seconds)
        return b"x" * int(size)

    return Stepper(SimpleNamespace(read=bytes.split, record=record), KafkaSettings())


def fetch_of(*values, start=None, headers=()):
    fields = {"topic": "in", "partition": 0, "timestamp": 1, "key": None, "headers": headers}
    records = [SimpleNamespace(offset=at, value=value, **fields) for at, value in enumerate(values)]
    reached, ends = {PARTITION: start or Place(0)}, {PARTITION: Place(len(values))}
    return Fetch({PARTITION: records}, reached, ends, None, Member("group", 1, "member"))


def outline(made):
    """For each step, the offset and `source_item` of each output, and the place that it reaches."""
    return [
        (
            [(one[0].offset, int(dict(one[4])["source_item"])) for one in step.outputs],
            step.reached[PARTITION],
        )
        for step in made
    ]


@pytest.mark.parametrize(
    "values", [(SLOW, QUICK, SLOW, QUICK), (HUGE, HUGE, HUGE, QUICK)], ids=["time", "bytes"]
)
def test_step_ends_when_it_is_out_of_time_or_room(stepper, values):
    assert outline(stepper.steps(fetch_of(*values))) == [
        ([(0, 0), (1, 0), (2, 0)], Place(3)),
        ([(3, 0)], Place(4)),
    ]


def test_page_is_cut_only_if_it_is_more_than_a_step_alone(stepper):
    fetch = fetch_of(SLOW, b" ".join([SLOW, QUICK]), b" ".join([b"broken", SLOW, SLOW, QUICK]))
    assert outline(stepper.steps(fetch)) == [
        ([(0, 0), (1, 0), (1, 1)], Place(2)),
        ([(2, 0), (2, 1)], Place(2, item=3, outputs=2)),
        ([(2, 2)], Place(3)),
    ]


def test_page_is_taken_up_where_it_was_committed(stepper):
    page = b" ".join([QUICK] * 4)
    start = Place.from_commit(Place(0, item=3, outputs=2).to_commit("id"), "id")
    [(outputs, _)] = outline(stepper.steps(fetch_of(page, page, start=start)))
    assert outputs == [(0, 2), (1, 0), (1, 1), (1, 2), (1, 3)]


def test_no_step_is_made_of_a_fetch_that_is_no_longer_wanted(stepper, clock):
    fetch = fetch_of(*[SLOW] * 10)
    for _ in stepper.steps(fetch):
        fetch.is_wanted = lambda: False
    assert clock.now == 0.4


def test_steps_shrink_while_their_delivery_is_slow(stepper, clock):
    sizes = []
    for step in stepper.steps(fetch_of(*[b"0:500000"] * 20)):
        sizes.append(len(step.outputs))
        clock.now += 3 if len(sizes) < 3 else 0
    assert sizes == [8, 4, 2, 4, 2]


@pytest.mark.parametrize(
    ("selection", "cause"), [(b"2 of 3", b"now reads as 2"), (b"all", b"not like"), (None, b"not")]
)
def test_replayed_page_whose_items_cannot_be_told_apart_gives_no_output(stepper, selection, cause):
    [step] = stepper.steps(fetch_of(b"0:1 0:1", headers=[("replay_items", selection)]))
    [letter] = step.letters
    assert not step.outputs
    assert cause in dict(letter[4])["error"]
