"""Splitting text into tokens, and the edits that are made to it."""
