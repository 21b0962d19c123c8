"""The errors that users can cause. Each message names the cause and, where it can, the remedy."""


class StreamNormError(Exception):
    """Base of every error that a command reports in one line, without a traceback."""


class PackError(StreamNormError):
    """A pack is missing, damaged or of an unknown format."""


class SettingsError(StreamNormError):
    """A setting, an option or a recipe has a value that cannot be used."""


class BadInputError(StreamNormError, ValueError):
    """A post, an event or a line of a file cannot be read, or is past a limit."""
