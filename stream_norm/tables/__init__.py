"""Hash tables and caches. They only save time, and know nothing of what they hold."""
