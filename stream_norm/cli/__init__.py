"""The `stream-norm` command."""
