"""Choosing among the readings of the words of a post."""
