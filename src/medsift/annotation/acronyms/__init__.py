"""Acronym definitions, and what each short form stands for."""
