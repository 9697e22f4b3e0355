"""Turns tokens into spans: acronyms, terms, concepts and genes."""
