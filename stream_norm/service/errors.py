"""The errors of the service."""

from stream_norm.errors import StreamNormError


class BrokerError(StreamNormError):
    """The cluster lacks or refuses something that is needed."""


class BrokerUnreachableError(BrokerError):
    """No broker answers, which may pass."""


class AccessError(BrokerError):
    """The broker refuses the credentials, or its certificate is not trusted."""


class MissingTopicError(BrokerError):
    """A topic does not exist, and was not or could not be created."""


class StreamError(StreamNormError):
    """A network's server gives no stream, and trying again would not help."""


class LexiconError(StreamNormError):
    """A change to the fleet's lexicons, or a question about them, makes no sense as given."""


class WorkerError(StreamNormError):
    """A worker that was started as a child process has failed."""
