"""Word types: what a word may stand for, wherever it stands."""
