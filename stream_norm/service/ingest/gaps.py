"""Says that a stretch of a stream is lost."""

import logging
from datetime import UTC, datetime

logger = logging.getLogger(__name__)


def report_gap(start: float, end: float, why: str) -> None:
    """The times are in seconds since 1970."""
    times = [datetime.fromtimestamp(one, UTC).isoformat(timespec="seconds") for one in (start, end)]
    logger.error("Gap: the posts and deletes from %s to %s are missing, since %s", *times, why)
