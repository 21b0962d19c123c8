"""Packs: all that is known about one language, in a folder."""
