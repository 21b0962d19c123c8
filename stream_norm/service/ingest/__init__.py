"""From a live network's stream to the input topic."""
