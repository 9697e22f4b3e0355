"""Readers, downloads and writers of every format."""
