"""Finds the phrases that may be terms."""
