"""Fitting the models that a pack holds."""
