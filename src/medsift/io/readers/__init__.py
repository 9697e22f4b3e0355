"""Readers that turn users' files into tables."""
