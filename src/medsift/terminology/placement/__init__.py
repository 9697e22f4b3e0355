"""Finds the likeliest parents in MeSH of a term that MeSH lacks."""
