"""Names: one list for all languages, of what is never edited and what misspellings become."""
