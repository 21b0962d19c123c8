"""Correct words that get written for each other: which, how often, and how to tell."""
