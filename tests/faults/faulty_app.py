"""The real worker, whose core raises on a marked post.

With COMMIT_EARLY set, a fetch's offsets may be committed before its output is acknowledged.
"""

import os

from stream_norm import Normalizer, app
from stream_norm.service.worker.faust_hooks import TP, _Consumer
from tests.faults.marks import POISON

__all__ = ["app"]

real_normalize = Normalizer.normalize
real_hand_to_agent = _Consumer._hand_to_agent


def fragile_normalize(normalizer, text, spans=()):
    if text == POISON:
        raise ZeroDivisionError("planted by the fault run")
    return real_normalize(normalizer, text, spans)


async def commit_early(consumer, fetch):
    for partition, records in fetch.by_partition.items():
        consumer._delivered[TP(*partition)] = records[-1].offset + 1
    await real_hand_to_agent(consumer, fetch)


Normalizer.normalize = fragile_normalize
if os.environ.get("COMMIT_EARLY"):
    _Consumer._hand_to_agent = commit_early
