"""The broker's errors that aiokafka does not know, and which errors pass with time."""

from typing import Any

from aiokafka import errors


def _error(code: int, message: str, *, passing: bool) -> Any:
    name = f"{message.title().replace('_', '')}Error"
    fields = {"errno": code, "message": message, "retriable": passing, "invalid_metadata": passing}
    return type(name, (errors.BrokerResponseError,), fields)


# Such as no key, on a compacted topic.
InvalidRecordError = _error(87, "INVALID_RECORD", passing=False)
UnsupportedCompressionError = _error(76, "UNSUPPORTED_COMPRESSION_TYPE", passing=False)
_PASSING = {
    8: "BROKER_NOT_AVAILABLE",
    9: "REPLICA_NOT_AVAILABLE",
    13: "NETWORK_EXCEPTION",
    74: "FENCED_LEADER_EPOCH",
    75: "UNKNOWN_LEADER_EPOCH",
    78: "OFFSET_NOT_AVAILABLE",
    88: "UNSTABLE_OFFSET_COMMIT",
    100: "UNKNOWN_TOPIC_ID",
    103: "INCONSISTENT_TOPIC_ID",
}
WRONG_TOPIC_ID = (100, 103)
ADDED_ERRORS = {
    76: UnsupportedCompressionError,
    87: InvalidRecordError,
    **{code: _error(code, message, passing=True) for code, message in _PASSING.items()},
}
# The group or the transaction has gone on without this client.
LEFT_BEHIND = (errors.IllegalGenerationError, errors.UnknownMemberIdError)
_MENDED_BY_STARTING_OVER = (
    *LEFT_BEHIND,
    errors.InvalidProducerEpoch,
    errors.InvalidProducerIdMapping,
    errors.InvalidTxnState,
    errors.KafkaTimeoutError,
    errors.OutOfOrderSequenceNumber,
    errors.ProducerFenced,
    errors.RebalanceInProgressError,
    errors.UnknownProducerId,
)


def root_cause(error: BaseException) -> BaseException:
    """aiokafka wraps whatever it does not expect in a plain KafkaError."""
    while type(error) is errors.KafkaError and error.__cause__ is not None:
        error = error.__cause__
    return error


def may_pass(error: BaseException) -> bool:
    """Whether time or a new client can mend it, as opposed to an administrator."""
    cause = root_cause(error)
    return (
        type(cause) is errors.KafkaError
        or isinstance(cause, (*_MENDED_BY_STARTING_OVER, OSError))
        or getattr(cause, "retriable", False)
    )
