"""Reaching a cluster, for the worker and the clients alike."""
