"""Ranked terminology, gene classes and noun-compound relations from Medline abstracts."""
