"""Adapting a pack to a user's corrections, with no corpus."""
