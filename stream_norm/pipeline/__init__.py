"""From the bytes of an event to the bytes of its records."""
