"""The language model and the table of words, which are learned without gold."""
