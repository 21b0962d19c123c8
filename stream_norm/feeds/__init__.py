"""Reading the events of social feeds and writing output records."""
