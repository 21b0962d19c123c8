"""The application that `faust -A stream_norm worker` runs."""

import sys
from typing import TYPE_CHECKING

from stream_norm.service.worker.signals import ignore_signals_under_faust

if TYPE_CHECKING:
    from stream_norm.service.worker.worker_app import WorkerApp


def _assemble() -> "WorkerApp":
    from stream_norm.errors import SettingsError
    from stream_norm.pipeline.pipeline import Pipeline
    from stream_norm.service.lexicons.reloader import Reloader
    from stream_norm.service.worker.agent import create_app
    from stream_norm.settings import load_settings

    try:
        settings = load_settings()
    except SettingsError as error:
        sys.exit(f"stream-norm: {error}")
    pipeline = Pipeline(settings)
    return create_app(settings, pipeline, Reloader(settings, pipeline.normalizers))


# Before the slow imports, during which a SIGHUP would end the process.
ignore_signals_under_faust()
app = _assemble()
