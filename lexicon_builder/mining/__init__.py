"""Finding pairs of noisy and standard words in raw posts, with no gold."""
