"""Concepts linked in the text."""
