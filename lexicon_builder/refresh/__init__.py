"""Making the next pack from the current one and recent posts."""
