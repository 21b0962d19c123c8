"""Masks and normalizes social posts."""
