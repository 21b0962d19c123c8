"""The commands of `lexicon-builder`."""
