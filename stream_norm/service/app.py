"""The application that `faust -A stream_norm worker` runs."""

import sys

from stream_norm.errors import SettingsError
from stream_norm.feeds.pipeline import Pipeline
from stream_norm.service.agent import create_app
from stream_norm.settings import load_settings

try:
    settings = load_settings()
except SettingsError as error:
    sys.exit(f"stream-norm: {error}")

app = create_app(settings, Pipeline(settings))
