"""Specific GO annotations for curators, each with the sentence that supports it."""
