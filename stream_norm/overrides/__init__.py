"""Overrides: an operator's own replacements, which win over a pack and its guards."""
