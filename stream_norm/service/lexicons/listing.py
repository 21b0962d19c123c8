"""The fleet's packs, overrides, names and workers, for people and for programs."""

import time
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from stream_norm.service.lexicons.messages import Override
from stream_norm.service.lexicons.presence import live_workers
from stream_norm.service.lexicons.state import FleetState


def as_fields(state: FleetState) -> dict[str, Any]:
    return {
        "packs": {
            lang: [release.version for release in releases]
            for lang, releases in state.releases().items()
        },
        "overrides": state.overrides(),
        "names": sorted(state.names()),
        "workers": [worker.model_dump() for worker in live_workers(state)],
        "unreadable": state.unreadable,
    }


def as_lines(state: FleetState) -> Iterator[str]:
    releases = state.releases()
    yield "Packs" if releases else "Packs: none published, so each worker serves its own"
    for lang in sorted(releases):
        for index, release in enumerate(releases[lang]):
            published = f"{datetime.fromtimestamp(release.time, UTC):%Y-%m-%d %H:%M:%S} UTC"
            yield f"  {release.version}  {published}{'' if index else '  current'}"
    overrides = sorted(state.all(Override), key=lambda one: one.key)
    yield "Overrides" if overrides else "Overrides: none"
    for override in overrides:
        yield f"  {override.lang}  {describe_override(override.noisy, override.standard)}"
    yield f"Names: {len(state.names()):,}"
    workers = sorted(live_workers(state), key=lambda one: one.key)
    yield "Workers" if workers else "Workers: none"
    for worker in workers:
        versions = " ".join(sorted(worker.versions.values()))
        age = max(0, time.time() - worker.time)
        yield f"  {worker.name}  group {worker.group}  seen {age:.0f} s ago  {versions}"
        yield from (f"    error: {problem}" for problem in worker.problems)
    yield from (f"Unreadable key {key!r}: {cause}" for key, cause in state.unreadable.items())


def describe_override(noisy: str, standard: str) -> str:
    return f"{noisy} is kept" if noisy == standard else f"{noisy} -> {standard}"
