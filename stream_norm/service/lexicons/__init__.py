"""Lexicons that change while workers run: by SIGHUP, or through the lexicon topic."""
