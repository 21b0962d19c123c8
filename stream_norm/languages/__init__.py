"""Deciding the language of a post."""
