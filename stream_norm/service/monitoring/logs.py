"""The levels and the format of the worker's log."""

import logging
import sys

from pythonjsonlogger.orjson import OrjsonFormatter

from stream_norm.service.monitoring.log_filter import RepeatFilter


def configure_logs(root: logging.Logger, level: int, *, as_json: bool) -> None:
    """Adjust the handlers that Faust has set up."""
    # At DEBUG, aiokafka logs whole requests, with their posts and the SASL password.
    root.setLevel(max(level, logging.INFO))
    # Our own progress lines show even at Faust's default level, which is WARN.
    own_level = min(level, logging.INFO) if level <= logging.WARNING else level
    logging.getLogger("stream_norm").setLevel(own_level)
    for handler in root.handlers:
        handler.setLevel(own_level)
        handler.addFilter(RepeatFilter())
        if as_json:
            handler.setFormatter(_json_formatter())
    if as_json:
        logging.captureWarnings(True)
        sys.excepthook = lambda *failure: root.critical("Uncaught error", exc_info=failure)


def _json_formatter() -> logging.Formatter:
    return OrjsonFormatter(
        ["levelname", "name", "message"],
        rename_fields={"levelname": "level", "name": "logger", "exc_info": "exception"},
        timestamp="time",
    )
