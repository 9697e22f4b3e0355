"""Finds where abstracts name genes, and refuses what only looks like a name."""
