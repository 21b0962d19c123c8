"""The errors of the service."""

from stream_norm.errors import StreamNormError


class BrokerError(StreamNormError):
    """The cluster lacks or refuses something that is needed."""


class BrokerUnreachableError(BrokerError):
    """No broker answers, which may pass."""


class WorkerError(StreamNormError):
    """A worker that was started as a child process has failed."""
