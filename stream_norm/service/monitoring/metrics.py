"""Prometheus metrics. Only latency is recorded here; the rest is read when it is scraped."""

import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Final

from aiokafka import ConsumerRecord
from prometheus_client import CollectorRegistry, Histogram, Metric, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector

from stream_norm.compilation import is_compiled
from stream_norm.service.lexicons.reloader import Reloader
from stream_norm.service.monitoring.counts import Counts
from stream_norm.service.monitoring.health import Health
from stream_norm.service.monitoring.tally import Tally

_PREFIX: Final = "stream_norm_"
_BUCKETS: Final = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60, 600)


class Metrics(Collector):
    def __init__(
        self, counts: Counts, tally: Tally, health: Health, reloader: Reloader | None
    ) -> None:
        self._counts, self._tally, self._health, self._reloader = counts, tally, health, reloader
        self.registry = CollectorRegistry()
        self.registry.register(self)
        ProcessCollector(registry=self.registry)
        self._delivery = self._histogram(
            "delivery_seconds", "From taking a fetch to the acknowledgement of its output"
        )
        self._latency = self._histogram(
            "latency_seconds", "From the timestamp of a fetch's oldest record to the same"
        )

    @contextmanager
    def timing(self, partitions: Iterable[list[ConsumerRecord]]) -> Iterator[None]:
        """Time the delivery of a fetch."""
        started = time.monotonic()
        yield
        firsts = [records[0] for records in partitions if records]
        if firsts:
            self._delivery.observe(time.monotonic() - started)
        stamps = [record.timestamp for record in firsts if (record.timestamp or 0) > 0]
        if stamps:
            self._latency.observe(max(0, time.time() - min(stamps) / 1000))

    def collect(self) -> Iterator[Metric]:
        counts, tally, health, reloader = self._counts, self._tally, self._health, self._reloader
        for name, meaning, total in (
            ("posts", "Output records acknowledged, deletes included", counts.posts),
            ("tombstones", "Tombstones passed on", counts.tombstones),
            ("skips", "Events that held no post", counts.skips),
            ("dead_letters", "Dead letters acknowledged", counts.dead_letters),
            ("missed_records", "Input records deleted before they were read", counts.missed),
            ("rewinds", "Returns to the committed offsets after a failed write", counts.rewinds),
            ("reload_failures", "Lexicon changes not taken", reloader.failures if reloader else 0),
        ):
            yield CounterMetricFamily(_PREFIX + name, meaning, total)
        for name, meaning, label, totals in (
            ("edits", "Edits by method; masks by kind", "method", tally.methods),
            ("sampled_words", "Words in sampled posts", "lang", tally.words_by_language),
            ("sampled_unknown_words", "Those that are unknown", "lang", tally.unknown_by_language),
        ):
            yield _filled(CounterMetricFamily(_PREFIX + name, meaning, labels=[label]), totals)
        lag = GaugeMetricFamily(f"{_PREFIX}lag", "Records not yet delivered", labels=["partition"])
        yield _filled(lag, health.lag or {})
        yield GaugeMetricFamily(f"{_PREFIX}ready", "As /ready", int(not health.why_not_ready()))
        yield GaugeMetricFamily(f"{_PREFIX}compiled", "0 if the core is slow", int(is_compiled()))
        lexicons = GaugeMetricFamily(
            f"{_PREFIX}lexicon_info", "The lexicons in service", labels=["lang", "version"]
        )
        for lang, version in (reloader.versions if reloader else {}).items():
            lexicons.add_metric([lang, version], 1)
        yield lexicons

    def _histogram(self, name: str, meaning: str) -> Histogram:
        return Histogram(_PREFIX + name, meaning, buckets=_BUCKETS, registry=self.registry)


def _filled(family: CounterMetricFamily | GaugeMetricFamily, values: Mapping[Any, int]) -> Metric:
    for label, value in values.items():
        family.add_metric([str(label)], value)
    return family
